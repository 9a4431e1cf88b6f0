/* What the readers know of a format. Each row of base/format_list.h names one Format, which is defined beside
 * the code that parses it. Everything else in host/input reaches a format only through this structure. */
#ifndef INPUT_FORMAT_H
#define INPUT_FORMAT_H

#include "base/format_list.h"

#include <stdbool.h>
#include <stddef.h>

/* How well a file's first bytes fit a format. The best match wins. A tie goes to the format whose suffix the
 * file has, and then to the earlier row. */
typedef enum {
    MATCH_NO,
    MATCH_POSSIBLE,  /* nothing rules it out; a text format's suffix counts for as much */
    MATCH_TOO_SHORT, /* the bytes given are not enough to tell */
    MATCH_LIKELY,
    MATCH_CERTAIN /* a binary format's magic number that no archive starts with */
} FormatMatch;

enum { MOST_SUFFIXES = 4 };

typedef struct {
    const char *suffixes[MOST_SUFFIXES]; /* with their dots; a folder's files that have one are checked */
    bool has_common_suffixes;            /* many files with these suffixes are not histories */
    bool needs_match;     /* so many that one in a folder is checked only if its first bytes may match */
    unsigned file_weight; /* a byte of such a file is as much work as this many bytes of EDN */
    FormatMatch (*match)(const char *at, const char *end);

    /* Exactly one of these is set. */
    const struct TextSyntax *text;     /* see input/text/records.h */
    const struct BinaryReader *binary; /* see input/reader.h */
} Format;

/* Indexed by FormatId. The entry for FORMAT_AUTO is NULL. */
extern const Format *const formats[FORMAT_COUNT];

#endif
