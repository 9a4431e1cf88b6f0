/* Pairs events into operations: each completion is matched with its process's open invocation. */
#ifndef HISTORY_PAIRING_H
#define HISTORY_PAIRING_H

#include "history/history.h"
#include "history/survey.h"

typedef enum {
    EVENT_OK = OUTCOME_OK,
    EVENT_FAIL = OUTCOME_FAIL,
    EVENT_INFO = OUTCOME_INFO,
    EVENT_INVOKE,
    EVENT_NEMESIS
} EventType;

typedef struct {
    uint32_t type; /* an EventType */
    Value process;
    Value f; /* a completion may leave it VALUE_ABSENT */
    Value value;
    Value key, producer; /* or VALUE_ABSENT */
    uint32_t line;       /* relative to the line that is passed to pairing_add */
} RecordedEvent;

/* A whole operation, with the clock times of its call and its return. */
typedef struct {
    RecordedEvent event; /* the completion, or what the nemesis did */
    Value input;         /* or VALUE_ABSENT */
    bool returns;
    Timestamp call, completion;
    uint32_t call_record, return_record, operation; /* the pairing's own */
} Interval;

typedef struct {
    Value process;
    uint32_t generation; /* the entry is free unless this is the pairing's generation */
    uint32_t latest;     /* the index of its open operation, if last_type is EVENT_INVOKE */
    uint32_t last_type;  /* the EventType of its latest event, or one of the two below */
} ProcessState;

enum { PROCESS_IS_NEW = EVENT_NEMESIS + 1, PROCESS_HAS_OBSERVED /* it has had only lone :info events */ };

struct Transfer;

/* Builds one history after another at the end of a batch, and reuses its memory for each. Zero it before
 * the first pairing_begin. */
typedef struct Pairing {
    Batch *batch;
    History history;
    size_t first_operation; /* in the batch */
    uint64_t memory;        /* the cap; 0 is none */
    bool ignores_keys;      /* a completion's :key need not be its invocation's */
    bool keeps_times;       /* as Options.keep_times */
    bool has_dropped_times; /* they did not fit under the cap beside the history */
    bool out_of_memory;

    ProcessState *processes; /* a hash table, emptied for each history by advancing `generation` */
    uint32_t process_count, process_capacity, generation;
    ARRAY(NemesisEvent) nemesis_events;
    ARRAY(uint64_t) lines;       /* of each record; empty while they are consecutive */
    ARRAY(Timestamp) timestamps; /* of each event, if they are kept */
    ARRAY(uint64_t) kept_events; /* the numbers of the records that pairing_keep_only_open kept */
    uint64_t forgotten_events;   /* and how many it did not keep */
    ARRAY(Interval) intervals;
    ARRAY(const Interval *) order; /* scratch, for sorting them */
    FieldSurvey fields;            /* the reader adds to these two */
    TimeSurvey times;
} Pairing;

/* The name must last as long as the batch. It may be NULL for now, and set in `pairing->history` before
 * pairing_end. */
void pairing_begin(Pairing *pairing, Batch *batch, const char *name);

/* Values are the batch's. `line` is 0 where the source has no lines. After an error these do nothing. */
void pairing_add(Pairing *pairing, const RecordedEvent *events, size_t count, uint64_t line);
void pairing_add_intervals(Pairing *pairing, const Interval *intervals, size_t count, uint64_t line);

/* Gives the times of the last `count` events that were added. It does nothing unless times are kept. */
void pairing_add_times(Pairing *pairing, const Timestamp *times, size_t count);

/* Makes the history an error, unless it is one already. */
void pairing_fail(Pairing *pairing, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Starts an error's message with the record's number, if its line does not tell it from the record before. */
void pairing_fail_at_record(Pairing *pairing, uint32_t record, uint64_t line, const char *message);

/* If the process has an operation open, leaves that crashed, so that it may invoke another. */
void pairing_abandon(Pairing *pairing, Value process);

static inline uint32_t pairing_records(const Pairing *pairing) {
    return pairing->history.duration + (uint32_t)pairing->intervals.count;
}

/* Of a record that has been added; 0 if the source has no lines. */
static inline uint64_t pairing_line(const Pairing *pairing, uint32_t record) {
    if (pairing->lines.count)
        return pairing->lines.items[record];
    return pairing->history.first_line ? pairing->history.first_line + record : 0;
}

/* A record's number among all that have been added. */
static inline uint64_t pairing_event(const Pairing *pairing, uint32_t record) {
    return record < pairing->kept_events.count ? pairing->kept_events.items[record]
                                               : pairing->forgotten_events + record;
}

/* For a history of events with lines that is followed, and so is never ended: forgets all but the invocations
 * that are open, and gives those the first times. False without memory. */
bool pairing_keep_only_open(Pairing *pairing);

/* For the same, before the batch's table of values is replaced. It also forgets the processes that are as if
 * new. False without memory. */
bool pairing_transfer(Pairing *pairing, struct Transfer *transfer);

/* A copy in the batch. NULL if the size is 0, and without memory, which makes the history an error. */
const void *pairing_keep(Pairing *pairing, const void *items, size_t size);

/* Marks the history as too large if it, with `other_bytes`, passes the memory cap. False if it has any
 * error. */
bool pairing_fits(Pairing *pairing, uint64_t other_bytes);

/* Adds the history to the batch, which is then to be sealed. False without memory. */
bool pairing_end(Pairing *pairing);
void pairing_free(Pairing *pairing);

/* A history may take half of the memory cap, and the rest is for its search. */
static inline bool outgrows(uint64_t bytes, uint64_t memory) { return memory && bytes > memory / 2; }
#define TOO_LARGE_MESSAGE "the history does not fit in the memory allowed; raise --memory"

#endif
