/* The table of all the text that a page's script shows. It is written as HTML text, a string to a line, and
 * the script's data holds only numbers of lines. So nothing from a history is ever inside a script element.
 */
#ifndef EXPLAIN_RENDER_PAGE_STRINGS_H
#define EXPLAIN_RENDER_PAGE_STRINGS_H

#include "base/index.h"
#include "history/value.h"

enum { EMPTY_STRING = 0, LONGEST_STRING = 600, RECENT_LONG_STRINGS = 4 };

/* Start with a zeroed struct, set the first three fields, and then add "". Without memory, `lines.failed` is
 * set. */
typedef struct {
    const Values *values;
    size_t
        longest; /* in bytes; a longer string is cut, and keeps its ends and where it differs from others */
    size_t heaviest; /* a heavier value is not printed whole, so only its start is kept */

    Text lines;
    Index hashes;               /* a string's number is that of its hash */
    Index printed;              /* the values that have been added */
    ARRAY(uint32_t) of_printed; /* their strings */
    uint64_t long_bytes;        /* of all the strings that were cut */
    Text recent[RECENT_LONG_STRINGS], scratch, cut, spelled;
    size_t recent_count;
} PageStrings;

/* These return the string's number. */
uint32_t page_string(PageStrings *strings, const char *string);
uint32_t page_value(PageStrings *strings, Value value); /* EMPTY_STRING for VALUE_ABSENT */

/* Adds nothing, but lets the next long values be cut where they differ from this one. */
void page_strings_expect(PageStrings *strings, Value value);
void page_strings_free(PageStrings *strings);

#endif
