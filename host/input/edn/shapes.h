/* The fast path for EDN. */
#ifndef INPUT_EDN_SHAPES_H
#define INPUT_EDN_SHAPES_H

#include "input/text/records.h"

typedef struct Shapes Shapes;

/* Where a field's value lies. */
typedef struct {
    const char *at, *end;
    Field field;
} Span;

/* A client's record that the general path has read without fault. */
typedef struct {
    const char *at, *end;
    bool is_plain; /* its keys are keywords, and all of its values are listed */
    size_t count;
    Span spans[24];
} Outline;

/* Gets ready for a padded text, and makes `*shapes` if it is NULL. False without memory. */
bool shapes_prepare(Shapes **shapes, const char *at, const char *end);
void shapes_learn(Shapes *shapes, const Outline *outline);

/* Reads records for as long as they have a known shape. */
void shapes_read(Records *records, Cursor *cursor);
void shapes_free(Shapes *shapes);

#endif
