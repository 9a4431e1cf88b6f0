/* The fast path for EDN. */
#ifndef INPUT_EDN_TEMPLATES_H
#define INPUT_EDN_TEMPLATES_H

#include "input/text/records.h"

typedef struct TemplateCache TemplateCache;

/* A client's record that the general path has read without fault. */
typedef struct {
    TextSpan whole, spans[FIELD_COUNT];
    RecordedEvent event;
    Value name;
} ParsedRecord;

void templates_free(TemplateCache *templates);

/* Shapes hold values, so they last only as long as their table. Takes NULL too. */
void templates_forget(TemplateCache *templates);
void templates_learn(TemplateCache *templates, const ParsedRecord *parsed);

/* Reads records for as long as they have a known shape. */
void templates_read(Records *records, TextCursor *cursor);

#endif
