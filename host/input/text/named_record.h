/* What a JSON object or a CSV row means. It is an event, as in Jepsen, or an interval: a whole operation with
 * the times of its call and its return, as in Porcupine. */
#ifndef INPUT_TEXT_NAMED_RECORD_H
#define INPUT_TEXT_NAMED_RECORD_H

#include "input/text/records.h"

/* Adds the record that `records->members` make, and fills in all of `parsed` but `whole`. Returns NULL, or
 * what is wrong; `parsed->name` is set even then, if it can be. */
const char *named_record_add(Records *records, ParsedRecord *parsed);

#endif
