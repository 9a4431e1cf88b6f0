#ifndef MODELS_QUOTE_H
#define MODELS_QUOTE_H

#include "history/value.h"

/* Appends a value as EDN for a message, cut short if it is long. */
void quote_value(const Values *values, Value value, Text *text);

#endif
