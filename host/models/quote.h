#ifndef MODELS_QUOTE_H
#define MODELS_QUOTE_H

#include "history/value.h"

/* Appends a value as EDN for a message, cut short if it is long. */
void quote_value(const Values *values, Value value, Text *text);

/* Whether a value has fewer parts and bytes of text than this. It takes no longer to find out. */
bool is_lighter_than(const Values *values, Value value, size_t weight);

#endif
