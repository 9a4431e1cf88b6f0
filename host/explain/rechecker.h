/* Explaining a verdict means checking many variations of one task. A rechecker holds that task, and runs
 * those checks against a deadline and within --memory.
 *
 * After the deadline, or after any failure, every check answers "unknown". So callers need no error paths:
 * they keep the best result that they have, and look at the status once, at the end. */
#ifndef EXPLAIN_RECHECKER_H
#define EXPLAIN_RECHECKER_H

#include "base/clock.h"
#include "models/explainer.h"
#include "solve/solver.h"

#include <assert.h>

typedef struct {
    Solver *solver;
    Rules rules;
    Values *values; /* the rules' table */
    const History *history;
    const Object *objects; /* of the task */
    uint32_t object_count;
    Value start;            /* the states from which excerpts start, as FUNCTION_START takes them; or nil */
    TaskGraph *graph;       /* the task's, if its check has left one */
    double deadline;        /* by clock_seconds */
    double longest_check;   /* seconds, for each task; 0 is no limit */
    uint64_t ceiling;       /* for memory_in_use; 0 is none */
    double measured_at;     /* when that was last looked at */
    linsweep_status status; /* the first failure */
    linsweep_error *error;  /* receives its reason; may be NULL */
} Rechecker;

static inline const Operation *rechecker_operation(const Rechecker *rechecker, OperationId id) {
    assert(id.object < rechecker->object_count && id.operation < rechecker->objects[id.object].count);
    return &rechecker->objects[id.object].operations[id.operation];
}

/* The task's key, or VALUE_ABSENT if it has none or is not one object. */
static inline Value rechecker_key(const Rechecker *rechecker) {
    return rechecker->objects && splits_by_object(rechecker->rules.condition) ? rechecker->objects->key
                                                                              : VALUE_ABSENT;
}

static inline double timeout_or_for_ever(const Options *options) {
    return options->timeout > 0 ? options->timeout : 1e9;
}

/* Sets the deadline, counting from now. */
static inline void rechecker_allow(Rechecker *rechecker, double seconds) {
    rechecker->deadline = clock_seconds() + seconds;
}

static inline bool rechecker_can_go_on(const Rechecker *rechecker) {
    return rechecker->status == LINSWEEP_OK && clock_seconds() < rechecker->deadline;
}

/* Fails the rechecker for lack of memory unless `allocated`, which it returns. */
bool rechecker_require(Rechecker *rechecker, bool allocated);

/* Sets the ceiling. What counts against it is the growth of the whole process, whatever holds the memory. */
void rechecker_limit_memory(Rechecker *rechecker);
uint64_t rechecker_room(const Rechecker *rechecker); /* bytes under the ceiling */

/* Fails the rechecker for lack of memory, and is false, unless there is room for so many more bytes. */
bool rechecker_afford(Rechecker *rechecker, uint64_t bytes);

/* Forgets a lack of memory, so that a later stage can try with less. Returns whether there was one. */
bool rechecker_recover(Rechecker *rechecker);

/* Decides tasks, giving each a fraction of the time that is left. Those that need more are unknown. */
void rechecker_solve(Rechecker *rechecker, Task *tasks, size_t count, double fraction, bool witness);

#endif
