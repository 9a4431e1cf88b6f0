/* Events into operations: each completion is matched with its process's open invocation. */
#ifndef HISTORY_PAIRING_H
#define HISTORY_PAIRING_H

#include "history/history.h"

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
    uint32_t line;       /* counted from the line given with the event */
} RecordedEvent;

/* A whole operation, placed by a clock. */
typedef struct {
    RecordedEvent event; /* the completion, or what the nemesis did */
    Value input;         /* or VALUE_ABSENT */
    bool returns;
    int64_t call, completion;
} Interval;

typedef struct {
    Value process;
    uint32_t generation; /* of the history that uses this entry */
    uint32_t latest;     /* its operation, while that is open */
    uint32_t last_type;  /* of its events */
} ProcessState;

/* Builds one history after another at the end of a batch. A zeroed one is ready, and its memory is reused. */
typedef struct {
    Batch *batch;
    History history;
    size_t first_operation; /* in the batch */
    uint64_t memory;        /* the cap; 0 is none */
    bool out_of_memory;

    ProcessState *processes; /* a hash table */
    uint32_t process_count, process_capacity, generation;
    ARRAY(NemesisEvent) nemesis_events;
    ARRAY(uint64_t) lines; /* of each record; empty while they are consecutive */
    ARRAY(Interval) intervals;
} Pairing;

/* The name must last as long as the batch. It can be set later, in `history`. */
void pairing_begin(Pairing *pairing, Batch *batch, const char *name);

/* Values are the batch's. `line` is 0 where the source has no lines. After an error these do nothing. */
void pairing_add(Pairing *pairing, const RecordedEvent *events, size_t count, uint64_t line);
void pairing_add_intervals(Pairing *pairing, const Interval *intervals, size_t count, uint64_t line);

/* Makes the history an error, unless it is one already. */
void pairing_fail(Pairing *pairing, uint64_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Makes the history too large if it passes the cap, counting `other_bytes` with it. True while it is fine. */
bool pairing_fits(Pairing *pairing, uint64_t other_bytes);

/* Adds the history to the batch, which is then to be sealed. False without memory. */
bool pairing_end(Pairing *pairing);
void pairing_free(Pairing *pairing);

/* The search needs room too, so a history gets half of the cap. */
static inline bool outgrows(uint64_t bytes, uint64_t memory) { return memory && bytes > memory / 2; }
#define TOO_LARGE_MESSAGE "the history does not fit in the memory allowed; raise --memory"

#endif
