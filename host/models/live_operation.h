/* An operation of a history that is being followed. Such a history may outgrow a Time, and its start is not
 * kept, so each operation says where its own events are. */
#ifndef MODELS_LIVE_OPERATION_H
#define MODELS_LIVE_OPERATION_H

#include "history/history.h"

#define EVENT_NEVER UINT64_MAX

typedef struct {
    uint64_t event; /* a record's number from 0, or EVENT_NEVER */
    uint64_t line;
} EventPlace;

typedef struct {
    Operation operation; /* its two times mean nothing */
    bool is_open;        /* it counts as crashed for now */
    bool is_weakened;    /* it completed, and counts as crashed */
    bool is_opening;     /* it was made up to bring about a state, and comes before the real ones */
    EventPlace call, completion;
} LiveOperation;

typedef ARRAY(LiveOperation) LiveOperations; /* in order of call */

static inline bool has_succeeded(const LiveOperation *live) { return live->operation.outcome == OUTCOME_OK; }
static inline bool has_failed(const LiveOperation *live) { return live->operation.outcome == OUTCOME_FAIL; }
static inline bool has_crashed(const LiveOperation *live) { return live->operation.outcome == OUTCOME_INFO; }

static inline bool succeeded_before(const LiveOperation *live, uint64_t event) {
    return has_succeeded(live) && live->completion.event < event;
}

/* Makes it another operation, which keeps its outcome. */
static inline void rewrite_live(LiveOperation *live, Value f, Value value) {
    live->operation.f = f;
    live->operation.input = value;
    live->operation.output = has_succeeded(live) ? value : VALUE_NIL;
}

/* Makes it crashed, with this for its invocation's value. */
static inline void weaken_live(LiveOperation *live, Value input) {
    live->operation.outcome = OUTCOME_INFO;
    live->operation.input = input;
    live->operation.output = VALUE_NIL;
    live->is_weakened = true;
}

/* How many were called before an event. */
size_t count_called_before(const LiveOperations *operations, uint64_t event);

/* Removes those from `from` up to `to`. */
void remove_live_range(LiveOperations *operations, size_t from, size_t to);

/* Adds operations that are in order of call themselves. False without memory. */
bool merge_live(LiveOperations *operations, const LiveOperation *more, size_t count);
void sort_live(LiveOperations *operations);

#endif
