/* The fast path for EDN and JSON: it reads a record that differs from an earlier one only in its digits. */
#ifndef INPUT_TEXT_TEMPLATES_H
#define INPUT_TEXT_TEMPLATES_H

#include "input/text/records.h"

typedef struct TemplateCache TemplateCache;

void templates_free(TemplateCache *templates);

/* Templates hold values, so they must be forgotten when their table is cleared. Accepts NULL. */
void templates_forget(TemplateCache *templates);

/* Whether a template for the record would be right, and likely to be used. Learning one requires that. */
bool suits_a_template(const ParsedRecord *parsed);
void templates_learn(TemplateCache *templates, const ParsedRecord *parsed);

/* Reads records for as long as they match a template. */
void templates_read(Records *records, TextCursor *cursor);

#endif
