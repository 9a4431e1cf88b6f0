/* A list of strings in one Text: end to end, each with a closing NUL. */
#ifndef EXPLAIN_STRING_LIST_H
#define EXPLAIN_STRING_LIST_H

#include "base/text.h"

#include <string.h>

typedef Text StringList;

/* Ends the string that has been appended since the last. */
static inline void strings_end(StringList *list) { text_append(list, "", 1); }

/* The first string if `string` is NULL, else the one after it; NULL past the last. */
static inline const char *strings_after(const StringList *list, const char *string) {
    size_t at = string ? (size_t)(string - list->bytes) + strlen(string) + 1 : 0;
    return at < list->length && !list->failed ? list->bytes + at : NULL;
}

static inline bool strings_have(const StringList *list, const char *wanted) {
    const char *string = strings_after(list, NULL);
    while (string && strcmp(string, wanted) != 0)
        string = strings_after(list, string);
    return string != NULL;
}

#endif
