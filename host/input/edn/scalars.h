/* The values of scalar forms whose extent is known. Each returns VALUE_ABSENT on an error. */
#ifndef INPUT_EDN_SCALARS_H
#define INPUT_EDN_SCALARS_H

#include "input/edn/forms.h"

Value edn_token(Edn *edn, const char *at, const char *end);
Value edn_string(Edn *edn, const char *at, const char *end);    /* within the quotes */
Value edn_character(Edn *edn, const char *at, const char *end); /* after the backslash */

/* Returns what a value's constructor returned, and notes an error if that failed. */
static inline Value edn_check_memory(Edn *edn, Value value) {
    return value == VALUE_ABSENT ? edn_fail(edn, EDN_NO_MEMORY, "out of memory") : value;
}

#endif
