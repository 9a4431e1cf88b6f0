/* The fields of an op map that usually do not matter. */
#ifndef INPUT_EDN_OTHER_FIELDS_H
#define INPUT_EDN_OTHER_FIELDS_H

#include "input/text/records.h"

/* The bit of a key that starts with its colon. It is found for every such key of every record, so it is
 * cheap, and it is the same for all that share a template. */
static inline NameBits bit_of_key(TextSpan key) {
    unsigned letter = key.end - key.at > 1 && key.at[1] > '9' ? (unsigned)key.at[1] : 0;
    return (NameBits)1 << (letter + 11 * (unsigned)(key.end - key.at)) % 64;
}

/* Adds a record that has been read, with its :time if files are being merged, and with the names of its other
 * fields if it succeeded and has no :value. Returns false if it added either, since a template would not.
 * `fields` is the text after the map's brace, and `others` has the bits of its keys that do not matter. */
bool add_with_other_fields(Records *records, ParsedRecord *parsed, const char *fields, NameBits others);

/* Adds to a problem with a record's fields which it has, and what they should be. */
const char *refuse_with_fields(Records *records, const char *problem, TextSpan fields);

#endif
