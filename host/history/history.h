/* A history as it was read: invocations paired with completions, before any model gives them meaning. */
#ifndef HISTORY_HISTORY_H
#define HISTORY_HISTORY_H

#include "base/arena.h"
#include "base/array.h"
#include "history/timestamp.h"
#include "history/value.h"

/* An event's position in its history's real-time order, from 0. No two events have the same time. */
typedef uint32_t Time;
#define TIME_NEVER ((Time)UINT32_MAX)

typedef enum { OUTCOME_OK, OUTCOME_FAIL, OUTCOME_INFO } Outcome;

typedef struct {
    Time call;
    Time completion;  /* TIME_NEVER if there is none, and then the outcome is OUTCOME_INFO */
    uint32_t outcome; /* an Outcome */
    Value process;
    Value f;        /* a keyword */
    Value input;    /* the invocation's :value; nil if it has none */
    Value output;   /* the :ok completion's :value; nil if it has none, and for other outcomes */
    Value key;      /* the :key field, or VALUE_ABSENT */
    Value producer; /* the :producer field, or VALUE_ABSENT */
} Operation;

/* The output; or VALUE_ABSENT if there is none. An explanation may make a completed operation crashed and yet
 * keep its output, in which case nil is kept as VALUE_ABSENT. */
static inline Value known_result(const Operation *operation) {
    if (operation->outcome == OUTCOME_OK ||
        (operation->output != VALUE_NIL && operation->output != VALUE_ABSENT))
        return operation->output;
    return operation->output == VALUE_NIL ? VALUE_ABSENT : VALUE_NIL;
}

/* Something that the nemesis did. */
typedef struct {
    Time time;
    Value f, value;
} NemesisEvent;

/* What readers warn of. Packs store these numbers: only add to the end. */
typedef enum {
    WARNING_REINVOKED,      /* a process invoked again after :info */
    WARNING_HIDDEN_FILES,   /* taking a folder for one run hid other history files */
    WARNING_UNSEALED_CHUNK, /* test.jepsen has bytes after its last index */
    WARNING_TIME_BACKWARDS, /* the times of its events run far backwards */
    WARNING_LAST_LINE,      /* not a count: the number, plus one, of a last record whose line has no end */
    READER_WARNING_COUNT
} ReaderWarning;

/* One of the files that a history was merged from. Records are numbered through all of them, in order. */
typedef struct {
    const char *path;
    uint32_t first_event; /* the number of its first record */
    uint32_t unended;     /* as the warning WARNING_LAST_LINE */
} HistoryFile;

typedef struct {
    const char *name;
    const Operation *operations; /* of clients, in order of call */
    uint32_t operation_count;
    /* If set, the operations, events and lines are still in a pack's columns: see input/pack/rows.h. */
    const struct PackedRows *packed;
    const NemesisEvent *nemesis_events;
    uint32_t nemesis_event_count;
    Time duration; /* every event's time is less */

    /* Where each event is in the source. Read these through history_event and history_line. */
    const uint32_t *events;   /* by time: the number of its record; NULL if that equals its time */
    const uint64_t *lines;    /* by time; NULL if every line is first_line + time, or there are none */
    uint64_t first_line;      /* 0 if the source has no lines */
    const HistoryFile *files; /* only if it was merged from several */
    uint32_t file_count;
    /* By time: what the recorder's clock read, or NO_TIMESTAMP. NULL unless Options.keep_times was set, the
     * source has times, and they fit in the memory allowed. */
    const Timestamp *timestamps;
    bool has_dates; /* the source writes its times as dates, so those are seconds since 1970 */

    /* Recorded as intervals with no separate input: each :ok operation's input is a copy of its output. */
    bool inputs_copied;
    /* The source says that every invocation's value is [key value], as only test.jepsen can; or that none
     * is. */
    bool values_are_keyed, values_are_plain;
    /* The outputs were recorded apart from the inputs, as Porcupine has them. So they are only results, and a
     * write's does not say what was written. models/recorded.h puts that right. */
    bool has_separate_results;
    /* Results, all inputs or all processes are missing, and may be in fields that were not read. Whether that
     * matters depends on the model and the condition. */
    bool lacks_values, lacks_inputs, lacks_processes;
    const char *unread_fields; /* with any of those: a list in the file's own syntax */
    uint32_t warnings[READER_WARNING_COUNT];

    const char *error;   /* if set, the history could not be read, and has no operations */
    uint64_t error_line; /* 0 if there is none */
    bool too_large;      /* the error is that it outgrew the memory cap, which makes it unknown */
} History;

static inline int64_t history_event(const History *history, Time time) {
    return history->events ? history->events[time] : time;
}

/* -1 where the source has no lines. */
static inline int64_t history_line(const History *history, Time time) {
    if (history->lines)
        return (int64_t)history->lines[time];
    return history->first_line ? (int64_t)(history->first_line + time) : -1;
}

/* The file that an event is in, if the history was merged from several; else NULL. */
static inline const char *history_file(const History *history, Time time) {
    uint32_t count = history->file_count;
    while (count && history->files[count - 1].first_event > history_event(history, time))
        count--;
    return count ? history->files[count - 1].path : NULL;
}

/* Whether it has several records and all are on one line, which therefore does not tell them apart. The first
 * and the last event stand for all, unless they are of one record. */
static inline bool history_is_one_line(const History *history) {
    Time last = history->lines && !history->files && history->duration ? history->duration - 1 : 0;
    while (last && history_event(history, last) == history_event(history, 0))
        last--;
    return last && history->lines[last] == history->lines[0];
}

/* An interval that names no process gets one of its own, which is not to be shown. Packs store these. */
static inline Value anonymous_process(uint32_t record) { return value_natural(PAYLOAD_MASK - record); }

static inline bool has_process(const History *history, const Operation *operation) {
    return !history->events || operation->process != anonymous_process(history->events[operation->call]);
}

/* Consecutive histories, and all that they point to. A zeroed batch is empty. */
typedef struct {
    uint64_t sequence;      /* batches are numbered in input order, from 0, with no gaps */
    uint64_t first_ordinal; /* how many histories came before this batch */
    double progress;        /* the fraction of the input that is read by the end of this batch, or -1 */
    Values *values;
    ARRAY(History) histories;
    ARRAY(Operation) operations;
    Arena arena;
} Batch;

/* Empties the batch but keeps its memory, and gives it a table of values. False without memory. */
bool batch_clear(Batch *batch);
/* Points each history at its operations. Call it after the last history is added: until then, the array of
 * operations may move. */
void batch_seal(Batch *batch);
void batch_free(Batch *batch);

#endif
