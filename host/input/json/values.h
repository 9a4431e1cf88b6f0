/* JSON values as EDN's: null is nil, an array a vector, and an object a map with strings for keys. */
#ifndef INPUT_JSON_VALUES_H
#define INPUT_JSON_VALUES_H

#include "input/text/records.h"

/* VALUE_ABSENT on an error, which the parser then holds. */
Value json_read_value(Records *records, TextSpan span, ValueStyle style);

/* The keyword that a word stands for, in any letter case and with or without its colon. */
Value json_keyword(Edn *edn, const char *word, size_t length);

/* ---- Between values.c and simple_values.c ---- */

/* Reads the text if it is JSON with no exponent and no \u escape, and is not deeply nested. Else it is
 * VALUE_ABSENT, with no error unless memory ran out. */
Value json_read_simple(Edn *edn, TextSpan span, ValueStyle style);

/* The parser's stack holds the items of the collections that are open. These fail on VALUE_ABSENT, and
 * without memory. */
bool json_push(Edn *edn, Value value);
Value json_pop(Edn *edn, ValueKind kind, size_t first);
Value json_checked(Edn *edn, Value made); /* notes if a constructor failed */

#endif
