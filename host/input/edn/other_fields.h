/* The fields of an op map that usually do not matter. */
#ifndef INPUT_EDN_OTHER_FIELDS_H
#define INPUT_EDN_OTHER_FIELDS_H

#include "base/decimal.h"
#include "input/text/records.h"

/* The keys of a map that stand for no field, other than labels. Zero is none. */
typedef struct {
    NameDigest digest;
    bool has_digits; /* a template cannot tell such keys apart */
} OtherKeys;

static inline bool is_label_key(TextSpan key) {
    size_t length = (size_t)(key.end - key.at) - 1;
    for (size_t i = 0; i < LENGTH(label_names); i++)
        if (length == strlen(label_names[i]) && memcmp(key.at + 1, label_names[i], length) == 0)
            return true;
    return false;
}

static inline void other_keys_add(OtherKeys *others, TextSpan key) {
    if (*key.at != ':' || is_label_key(key))
        return;
    others->digest += name_digest(key.at, (size_t)(key.end - key.at), 0);
    for (const char *at = key.at; at < key.end; at++)
        others->has_digits |= is_digit(*at);
}

/* Adds a record that has been read, with its :time if times are needed, and with the names of its other
 * fields if it succeeded and has no :value. Returns false if it added either, since a template would not.
 * `fields` is the text after the map's brace. */
bool add_with_other_fields(Records *records, ParsedRecord *parsed, const char *fields, OtherKeys others);

/* Adds to a problem with a record's fields which it has, and what they should be. */
const char *refuse_with_fields(Records *records, const char *problem, TextSpan fields);

#endif
