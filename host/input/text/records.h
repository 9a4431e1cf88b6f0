/* What the text formats share: parsing a stretch of text into records, which are events, intervals, end
 * marks or damage. The stretch must start between two records. All that the parser needs to know of the text
 * before it is the layout, which is what lets many threads read one file. */
#ifndef INPUT_TEXT_RECORDS_H
#define INPUT_TEXT_RECORDS_H

#include "input/edn/forms.h"
#include "input/fields.h"
#include "input/format.h"
#include "input/text/field_names.h"
#include "input/text/value_cache.h"

enum {
    LONGEST_RECORD = 64 << 20,
    MOST_MEMBERS = 1 << 16, /* of a JSON object or a CSV row */
    MOST_FIXED_DIGITS = 8,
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

typedef struct {
    const char *at, *end;
} TextSpan;

/* How a text is read: as any value, as a keyword if it is a string, as a transaction, or as a member's
 * name. */
typedef enum { STYLE_PLAIN, STYLE_KEYWORD, STYLE_TRANSACTION, STYLE_NAME } ValueStyle;

static inline ValueStyle style_of(Field field, ValueStyle of_values) {
    return field == FIELD_TYPE || field == FIELD_F        ? STYLE_KEYWORD
           : field == FIELD_VALUE || field == FIELD_INPUT ? of_values
                                                          : STYLE_PLAIN;
}

#define NO_PARENT UINT32_MAX

/* A member of a JSON object, or a cell of a CSV row with the name of its column. */
typedef struct {
    TextSpan name, value;
    uint32_t parent; /* the index of the member whose value it is in, or NO_PARENT */
    NameMeaning meaning;
    bool is_opened; /* it is some member's parent */
} Member;

/* A record that the general path has read without error. */
typedef struct {
    TextSpan whole;
    TextSpan spans[FIELD_COUNT]; /* of the text that gave each field; `at` is NULL if there was none */
    RecordedEvent event;
    Value name; /* of its history */
    FieldSurvey fields;
    bool is_end_mark; /* then only its name is set */

    /* Only for a NamedSyntax. */
    bool is_interval;
    const char *fixed_digits[MOST_FIXED_DIGITS]; /* in its names, where digits are not alike */
    size_t fixed_count;
    bool depends_on_digits; /* which text gave which field depends on the values */
    Value input;            /* or VALUE_ABSENT */
    ValueStyle style;       /* of the value and the input */
} ParsedRecord;

typedef enum { RECORD_EVENT, RECORD_INTERVAL, RECORD_END, RECORD_DAMAGED } RecordKind;

/* Adjacent records of one kind that name the same history. Each end mark is a group by itself. */
typedef struct {
    RecordKind kind;
    Value name;            /* or VALUE_ABSENT */
    uint32_t first, count; /* in `events` or in `intervals` */
    int64_t line;          /* of the first, relative to the start of the stretch */
    const char *problem;   /* for RECORD_DAMAGED */
    FieldSurvey fields;
    bool is_unended; /* the file ends inside the last one's line, which may have been longer */
} RecordGroup;

/* The records of one stretch of text, and the parser's state. Zero it, and then call records_attach. Its
 * memory is reused. */
typedef struct {
    Batch *batch; /* receives values and messages */
    size_t longest_record;
    ParsePath path;
    FieldMap field_map;
    bool merges;      /* as --merge: the times of events are needed */
    bool keeps_times; /* as Options.keep_times: they are read in every format that has them */

    const struct TextSyntax *syntax; /* of the latest text */
    Text header; /* what a syntax with a header keeps of it; nothing until that has been read */
    TextLayout layout;
    uint32_t line; /* how many newlines have been passed */
    bool has_text, out_of_memory;
    uint64_t wasted; /* bytes parsed for damaged records; a limit on it prevents quadratic time */
    ARRAY(RecordedEvent) events;
    ARRAY(Timestamp) times; /* one for each event, or none if the format's are not read */
    ARRAY(Interval) intervals;
    ARRAY(RecordGroup) groups;

    Edn edn;                         /* parses values; the JSON reader uses its stack and its error too */
    ARRAY(Member) members;           /* of the latest record, in a NamedSyntax */
    Text problem;                    /* see records_problem */
    struct TemplateCache *templates; /* for the fast path of EDN and JSON */
    struct CsvParser *csv;
    ValueCache value_cache;
} Records;

/* Call this again whenever the batch's values are cleared or replaced, since the caches hold values. */
void records_attach(Records *records, Batch *batch);
void records_restart(Records *records, TextLayout layout);
void records_free(Records *records);

typedef struct {
    const char *at, *end;
    bool is_final; /* no text follows `end` */
} TextCursor;

/* For a format whose records are lists of names and values, which named_record.h reads. */
typedef struct {
    Value (*read_value)(Records *records, TextSpan span, ValueStyle style); /* VALUE_ABSENT on an error */
    void (*add_name)(TextSpan name, Text *text);
    /* Optional: if a member's value is an object, adds that object's members. False on an error. */
    bool (*add_inner_members)(Records *records, uint32_t parent);
    const char *example; /* of a record */
} NamedSyntax;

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

    const NamedSyntax *named; /* or NULL, if its values are EDN */
    /* The first record names the columns of the others, so chunks are parsed in order. Such a syntax has
     * `read_record`, which is given the blanks too. */
    bool has_header;

    size_t parse_weight;  /* a byte takes as long to parse as this many bytes of EDN */
    size_t longest_chunk; /* in bytes */
} TextSyntax;

/* Adds the records in the text, and returns where the last whole one ended. If `is_final`, that is `end`. */
const char *records_scan(Records *records, const TextSyntax *syntax, const char *at, const char *end,
                         bool is_final);

/* ---- For the formats' parsers ---- */

/* Passes over blanks, and over a bracket that opens a list of records. */
const char *text_first_record(const char *at, const char *end);

/* The entry of the cache for this text, read in this way, and the key that it has if it holds that. NULL if
 * the text is not to be cached. */
static inline ValueCacheEntry *records_cache_entry(Records *records, TextSpan span, ValueStyle style,
                                                   ValueCacheKey *key) {
    size_t length = (size_t)(span.end - span.at);
    if (length > LONGEST_CACHED_TEXT || records->path == PATH_GENERAL)
        return NULL;
    *key = value_cache_key(span.at, length, style);
    return value_cache_entry(&records->value_cache, *key);
}

/* Reads a value of a NamedSyntax. VALUE_ABSENT on an error. */
static inline Value records_read_styled(Records *records, TextSpan span, ValueStyle style) {
    ValueCacheKey key;
    ValueCacheEntry *entry = records_cache_entry(records, span, style, &key);
    if (entry && value_cache_holds(entry, key))
        return entry->value;
    Value value = records->syntax->named->read_value(records, span, style);
    if (entry && value != VALUE_ABSENT)
        *entry = (ValueCacheEntry){key, value};
    return value;
}

/* Reads the EDN form that starts at `at`, and moves `*end` back to where it ends. VALUE_ABSENT on an
 * error. */
static inline Value records_read_value(Records *records, const char *at, const char **end) {
    ValueCacheKey key;
    ValueCacheEntry *entry = records_cache_entry(records, (TextSpan){at, *end}, STYLE_PLAIN, &key);
    if (entry && value_cache_holds(entry, key))
        return entry->value;
    edn_start(&records->edn, at, *end);
    Value value = edn_read(&records->edn);
    if (value == VALUE_ABSENT)
        return value;
    if (entry && records->edn.at == *end)
        *entry = (ValueCacheEntry){key, value};
    *end = records->edn.at;
    return value;
}

/* These add a record on the current line. */
void records_add_event(Records *records, Value name, RecordedEvent event);
void records_add_timed_event(Records *records, Value name, RecordedEvent event, Timestamp time);
void records_add_interval(Records *records, Value name, Interval interval);
void records_add_end_mark(Records *records, Value name);
void records_add_damage(Records *records, Value name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* For the record that has just been added. */
void records_add_survey(Records *records, const FieldSurvey *fields);
void records_note_unended(Records *records);

/* Formats what is wrong with a record. The text lasts until the next record is read. */
const char *records_problem(Records *records, const char *format, ...) __attribute__((format(printf, 2, 3)));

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
