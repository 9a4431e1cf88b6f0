/* The fields of an op map that usually do not matter. */
#ifndef INPUT_EDN_OTHER_FIELDS_H
#define INPUT_EDN_OTHER_FIELDS_H

#include "input/text/records.h"

/* Adds a record that has been read, with its :time if files are being merged, and with the names of its other
 * fields if it succeeded and has no :value. Returns false if it added either, since a template would not.
 * `fields` is the text after the map's brace. */
bool add_with_other_fields(Records *records, const ParsedRecord *parsed, const char *fields);

#endif
