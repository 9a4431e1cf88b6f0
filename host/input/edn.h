#ifndef INPUT_EDN_H
#define INPUT_EDN_H

#include "history/value.h"
#include "linsweep.h"

/* Reads a text that holds exactly one value. Anything else is LINSWEEP_BAD_USAGE, with a message that quotes
 * the text. */
linsweep_status edn_read_value(Values *values, const char *text, Value *value, linsweep_error *error);

#endif
