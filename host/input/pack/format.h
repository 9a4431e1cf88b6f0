/* The layout of a pack, which docs/pack.md describes. Within a version, only flags and warnings may be
 * added. */
#ifndef INPUT_PACK_FORMAT_H
#define INPUT_PACK_FORMAT_H

#include "history/history.h"

#define PACK_MAGIC "\x89LSW\r\n\x1a\n"

enum {
    PACK_VERSION = 1,
    WORD = 8,
    HEADER_SIZE = 2 * WORD,            /* magic, version */
    TRAILER_SIZE = 3 * WORD,           /* number of blocks, checksum of the index, magic */
    ENTRY_SIZE = 4 * WORD,             /* in the index */
    COLUMN_HEADER_SIZE = 2 * WORD + 1, /* count, base, width */
};

typedef struct {
    uint64_t size, history_count, operation_count, checksum;
} IndexEntry;

/* A block is these columns, in this order. */
typedef enum {
    COLUMN_STRINGS, /* names and errors, each with a NUL after it */
    /* For each value in the block's table. */
    COLUMN_VALUE_KIND,
    COLUMN_VALUE_LENGTH,
    /* The contents of those values, one after another. */
    COLUMN_VALUE_BYTES,
    COLUMN_VALUE_ITEMS,
    /* For each action: all of an operation but who did it and when. */
    COLUMN_ENDING,
    COLUMN_F,
    COLUMN_INPUT,
    COLUMN_OUTPUT,
    COLUMN_KEY,
    COLUMN_PRODUCER,
    COLUMN_PROCESSES,
    /* For each history. */
    COLUMN_NAME,
    COLUMN_FLAGS,
    COLUMN_ERROR,
    COLUMN_LINE,
    COLUMN_OPERATION_COUNT,
    COLUMN_NEMESIS_COUNT,
    COLUMN_DURATION,
    COLUMN_WARNINGS, /* the same number of counts for each */
    /* For each operation. Its wait is the gap since the call before, and its span the time until it
     * completes. */
    COLUMN_WAIT,
    COLUMN_SPAN,
    COLUMN_PROCESS,
    COLUMN_ACTION,
    /* For each nemesis event. */
    COLUMN_NEMESIS_TIME,
    COLUMN_NEMESIS_F,
    COLUMN_NEMESIS_VALUE,
    /* For each event of the histories that have them. */
    COLUMN_EVENTS,
    COLUMN_LINES,
    COLUMN_COUNT
} ColumnName;

/* An ending is an Outcome, or this for an operation that has no completion. */
enum { ENDING_NONE = 3 };

enum {
    FLAG_ERROR = 1,
    FLAG_TOO_LARGE = 2,
    FLAG_EVENTS = 4,
    FLAG_LINES = 8,
    FLAG_INPUTS_COPIED = 16,
    FLAG_VALUES_KEYED = 32,
    FLAG_VALUES_PLAIN = 64,
    FLAG_SEPARATE_RESULTS = 128,
    FLAG_LACKS_VALUES = 256,
    FLAG_LACKS_INPUTS = 512,
    FLAG_LACKS_PROCESSES = 1024
};

/* Packs hold these numbers as they are. */
_Static_assert(OUTCOME_OK == 0 && OUTCOME_FAIL == 1 && OUTCOME_INFO == 2, "outcomes");
_Static_assert(KIND_INTEGER == 2 && KIND_STRING == 3 && KIND_KEYWORD == 4 && KIND_ATOM == 5, "scalars");
_Static_assert(KIND_VECTOR == 6 && KIND_SET == 7 && KIND_MAP == 8 && KIND_TAGGED == 9, "collections");
_Static_assert(TAG_SHIFT == 30 && TAG_NATURAL == 1 && TAG_PAIR == 2 && HALF_BITS == 15, "words");
_Static_assert(TAG_KEYED == 3 && KEY_SHIFT == 9 && KEYED_PAIR == 256 && NIBBLE_BITS == 4, "keyed words");

#endif
