/* The fast path for EDN: it reads a record that differs from an earlier one only in its digits. */
#ifndef INPUT_EDN_TEMPLATES_H
#define INPUT_EDN_TEMPLATES_H

#include "input/text/records.h"

typedef struct TemplateCache TemplateCache;

/* A client's record that the general path has read without error. */
typedef struct {
    TextSpan whole;
    TextSpan spans[FIELD_COUNT]; /* of each field's value; `at` is NULL if the record has none */
    RecordedEvent event;
    Value name; /* of its history */
} ParsedRecord;

void templates_free(TemplateCache *templates);

/* Templates hold values, so they must be forgotten when their table is cleared. Accepts NULL. */
void templates_forget(TemplateCache *templates);
void templates_learn(TemplateCache *templates, const ParsedRecord *parsed);

/* Reads records for as long as they match a template. */
void templates_read(Records *records, TextCursor *cursor);

#endif
