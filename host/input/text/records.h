/* What the text formats share: parsing a stretch of text into records, which are events, intervals or
 * damage. The stretch must start between two records. All that the parser needs to know of the text before
 * it is the layout, which is what lets many threads read one file. */
#ifndef INPUT_TEXT_RECORDS_H
#define INPUT_TEXT_RECORDS_H

#include "input/edn/forms.h"
#include "input/fields.h"
#include "input/format.h"
#include "input/text/value_cache.h"

enum {
    LONGEST_RECORD = 64 << 20,
    TEXT_PADDING = 256, /* bytes that can be read after a text, for wide loads */
};

/* How the records are arranged, as far as the text so far has shown. */
typedef enum {
    LAYOUT_UNKNOWN,   /* there has been no record yet */
    LAYOUT_BARE,      /* records follow one another */
    LAYOUT_TABBED,    /* so do lines, whose columns have tabs between them */
    LAYOUT_PREFIXED,  /* they follow a logger's prefix */
    LAYOUT_VECTOR,    /* they are inside [ */
    LAYOUT_LIST,      /* they are inside ( */
    LAYOUT_CLOSED,    /* that bracket has closed */
    LAYOUT_ABANDONED, /* damage has made it impossible to find the next record */
} TextLayout;

/* Which code parses. All three give the same records, and the tests hold them to that. */
typedef enum {
    PATH_FASTEST,  /* the fast paths, with AVX2 if the processor has it */
    PATH_PORTABLE, /* the fast paths, without AVX2 */
    PATH_GENERAL   /* no fast path and no cache; only this one needs no TEXT_PADDING */
} ParsePath;

typedef enum { RECORD_EVENT, RECORD_INTERVAL, RECORD_DAMAGED } RecordKind;

/* Adjacent records of one kind that name the same history. */
typedef struct {
    RecordKind kind;
    Value name;            /* or VALUE_ABSENT */
    uint32_t first, count; /* in `events` or in `intervals` */
    int64_t line;          /* of the first, relative to the start of the stretch */
    const char *problem;   /* for RECORD_DAMAGED */
} RecordGroup;

/* The records of one stretch of text, and the parser's state. Zero it, and then call records_attach. Its
 * memory is reused. */
typedef struct {
    Batch *batch; /* receives values and messages */
    size_t longest_record;
    ParsePath path;

    TextLayout layout;
    uint32_t line; /* how many newlines have been passed */
    bool has_text, out_of_memory;
    uint64_t wasted; /* bytes parsed for damaged records; a limit on it prevents quadratic time */
    ARRAY(RecordedEvent) events;
    ARRAY(Interval) intervals;
    ARRAY(RecordGroup) groups;

    Edn edn;                         /* parses values; the JSON reader uses its stack and its error too */
    struct TemplateCache *templates; /* for the EDN fast path */
    ValueCache value_cache;
} Records;

/* Call this again whenever the batch's values are cleared or replaced, since the caches hold values. */
void records_attach(Records *records, Batch *batch);
void records_restart(Records *records, TextLayout layout);
void records_free(Records *records);

typedef struct {
    const char *at, *end;
} TextSpan;

typedef struct {
    const char *at, *end;
    bool is_final; /* no text follows `end` */
} TextCursor;

/* How a text format is parsed. It sets exactly one of the first two functions. */
typedef struct TextSyntax {
    /* For one record to a line. The line has no trailing blanks, and `is_cut_off` says that the file ended
     * before its newline. Returns NULL, or what is wrong with the line. It should set `records->layout` at
     * the first record, because chunks are parsed in parallel only once that is known. */
    const char *(*read_line)(Records *records, TextSpan line, bool is_cut_off);
    /* For records in braces. Reads what is at the cursor, which is neither the end nor a blank, and moves
     * past it. False if that needs more text. */
    bool (*read_record)(Records *records, TextCursor *cursor);
    /* Optional: reads records for as long as that is easy, and leaves the next one to `read_record`. */
    void (*fast_path)(Records *records, TextCursor *cursor);

    size_t parse_weight;  /* a byte takes as long to parse as this many bytes of EDN */
    size_t longest_chunk; /* in bytes */
} TextSyntax;

/* Adds the records in the text, and returns where the last whole one ended. If `is_final`, that is `end`. */
const char *records_scan(Records *records, const TextSyntax *syntax, const char *at, const char *end,
                         bool is_final);

/* ---- For the formats' parsers ---- */

/* Passes over blanks, and over a bracket that opens a list of records. */
const char *text_first_record(const char *at, const char *end);

/* Reads the EDN form that starts at `at`, and moves `*end` back to where it ends. VALUE_ABSENT on an
 * error. */
static inline Value records_read_value(Records *records, const char *at, const char **end) {
    size_t length = (size_t)(*end - at);
    bool is_short = length <= LONGEST_CACHED_TEXT && records->path != PATH_GENERAL;
    ValueCacheKey key = is_short ? value_cache_key(at, length) : (ValueCacheKey){0};
    ValueCacheEntry *entry = value_cache_entry(&records->value_cache, key);
    if (is_short && value_cache_holds(entry, key))
        return entry->value;
    edn_start(&records->edn, at, *end);
    Value value = edn_read(&records->edn);
    if (value == VALUE_ABSENT)
        return value;
    if (is_short && records->edn.at == *end)
        *entry = (ValueCacheEntry){key, value};
    *end = records->edn.at;
    return value;
}

/* These add a record on the current line. */
void records_add_event(Records *records, Value name, RecordedEvent event);
void records_add_interval(Records *records, Value name, Interval interval);
void records_add_damage(Records *records, Value name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The group that a record of this kind and history belongs in: the last group, or a new one. NULL without
 * memory. */
RecordGroup *records_group(Records *records, RecordKind kind, Value name);

/* Moves the cursor, and counts the lines that it passes. */
void records_advance(Records *records, TextCursor *cursor, const char *to);

/* Takes a bracket that opens or closes the whole history, if one is at the cursor and may be there. */
bool records_take_bracket(Records *records, TextCursor *cursor);

/* Notes that a record starts. Returns why none may start here, or NULL. */
const char *records_begin_record(Records *records);

/* Gives up on the record at the cursor, whose reading stopped at `reached`, and goes on from the next line.
 * False if that needs more text. */
bool records_reject(Records *records, TextCursor *cursor, const char *reached, Value name,
                    const char *problem);

/* The same for a record that runs to the end of the text, or is too long. */
bool records_reject_unended(Records *records, TextCursor *cursor, const char *reached, Value name);

#endif
