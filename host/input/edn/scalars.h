/* The values of scalar forms whose extent is known. Each returns VALUE_ABSENT on an error. */
#ifndef INPUT_EDN_SCALARS_H
#define INPUT_EDN_SCALARS_H

#include "input/edn/forms.h"

Value edn_token(Edn *edn, const char *at, const char *end);
Value edn_string(Edn *edn, const char *at, const char *end);    /* within the quotes */
Value edn_character(Edn *edn, const char *at, const char *end); /* after the backslash */

/* Whether a token is a symbol, and not a number, a keyword or some other scalar. */
bool edn_is_symbol(const char *at, size_t length);

/* Appends the one spelling of the character with this UTF-16 code unit. */
void edn_spell_character(Text *text, uint32_t unit);

/* Returns what a value's constructor returned, and notes an error if that failed. */
static inline Value edn_check_memory(Edn *edn, Value value) {
    return value == VALUE_ABSENT ? edn_fail(edn, EDN_NO_MEMORY, "out of memory") : value;
}

#endif
