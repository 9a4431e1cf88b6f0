/* A JSON object or a CSV row, as a list of names with the text of their values. This is where each member is
 * matched to the field that it stands for. named_record.h then says what the fields mean. */
#ifndef INPUT_TEXT_RECORD_MEMBERS_H
#define INPUT_TEXT_RECORD_MEMBERS_H

#include "input/text/records.h"

typedef struct {
    TextSpan spans[FIELD_COUNT]; /* of each field's value; `at` is NULL if the record has none */
    uint16_t found;              /* a bit for each that it has */
} FoundFields;

/* Matches `records->members`, and adds to them those inside any object that a path of --field goes through.
 * Returns NULL, or what is wrong. */
const char *record_members_match(Records *records, FoundFields *fields);

/* The members that stand for no field, or for one of the `unused`. Without `with_labels`, they do not include
 * such as "index". */
NameDigest record_members_unread(const Records *records, unsigned unused, bool with_labels);
/* The same with their names. False without memory. */
bool record_members_name_unread(Records *records, unsigned unused, bool with_labels, UnreadFields *unread);

/* Lists every name, as a path where objects are nested. `example` gets the path of the first member that is
 * not read and could be a word, or with `wants_word` false a number; or nothing. */
void record_members_list(Records *records, bool wants_word, Text *list, Text *example);

/* If a member is an array of objects, says that the operations must not be inside another object; else
 * NULL. */
const char *record_members_refuse_wrapper(Records *records);

#endif
