/* The fast path for EDN. */
#ifndef INPUT_EDN_SHAPES_H
#define INPUT_EDN_SHAPES_H

#include "input/text/records.h"

typedef struct Shapes Shapes;

/* Where a field's value lies; `at` is NULL if the record has none. */
typedef struct {
    const char *at, *end;
} Span;

/* A client's record that the general path has read without fault. */
typedef struct {
    Span whole, spans[FIELD_COUNT];
    Event event;
    Value name;
} Outline;

Shapes *shapes_new(bool is_portable); /* NULL without memory */
void shapes_free(Shapes *shapes);

/* Shapes hold values, so they last only as long as their table. Takes NULL too. */
void shapes_forget(Shapes *shapes);
void shapes_learn(Shapes *shapes, const Outline *outline);

/* Reads records for as long as they have a known shape. */
void shapes_read(Records *records, Cursor *cursor);

#endif
