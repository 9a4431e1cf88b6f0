/* Finds the members of a JSON object without parsing their values, so that what an unused one holds, such as
 * NaN or a number of 64 unsigned bits, rejects nothing. */
#ifndef INPUT_JSON_MEMBERS_H
#define INPUT_JSON_MEMBERS_H

#include "input/text/records.h"

/* The parser is at the object's brace, and moves past its end. The members are added to `records->members`.
 * False on an error, which the parser then holds. */
bool json_add_members(Records *records, uint32_t parent);

static inline const char *json_skip_space(const char *at, const char *end) {
    while (at < end && (unsigned char)*at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
        at++;
    return at;
}

#endif
