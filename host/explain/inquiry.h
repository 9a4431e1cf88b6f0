/* One task under study, and the means to ask about it. Asking has a deadline, and the first failure
 * sticks: after either, every answer is "unknown", so callers need only keep the best that they have. */
#ifndef EXPLAIN_INQUIRY_H
#define EXPLAIN_INQUIRY_H

#include "base/clock.h"
#include "solve/solver.h"

typedef struct {
    Solver *solver;
    Rules rules;
    Values *values; /* the rules' table */
    const History *history;
    const Object *objects;
    uint32_t object_count;

    double deadline; /* by clock_seconds */
    linsweep_status status;
    linsweep_error *error; /* says why, once the status is a failure; may be NULL */
} Inquiry;

/* An operation's place in a task. */
typedef struct {
    uint32_t object, operation;
} Locus;

static inline const Operation *inquiry_operation(const Inquiry *inquiry, Locus place) {
    return &inquiry->objects[place.object].operations[place.operation];
}

static inline void inquiry_allow(Inquiry *inquiry, double seconds) {
    inquiry->deadline = clock_seconds() + seconds;
}

static inline bool inquiry_goes_on(const Inquiry *inquiry) {
    return inquiry->status == LINSWEEP_OK && clock_seconds() < inquiry->deadline;
}

/* Passes on whether an allocation worked, and fails the inquiry if it did not. */
bool inquiry_got(Inquiry *inquiry, bool memory);

/* Rules on tasks, each within `share` of the time that is left. Those that it does not reach are unknown.
 */
void inquiry_rule(Inquiry *inquiry, Task *tasks, size_t count, double share, bool witness);

#endif
