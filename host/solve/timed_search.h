/* A depth-first search for an order of operations that keeps both real time and program order. It gives up
 * when it is stuck for long, so it can only prove a history valid. */
#ifndef SOLVE_TIMED_SEARCH_H
#define SOLVE_TIMED_SEARCH_H

#include "solve/stepper.h"

#define RANK_UNLIKELY UINT64_MAX /* of an optional operation that is first tried as left out */

typedef struct {
    uint32_t object, operation;
    Action action;
    Time call, due;     /* it takes effect between these */
    bool is_optional;   /* or else never */
    uint32_t waits_for; /* the index of an operation that must be done first, or NONE. It is called earlier */
    uint64_t rank;      /* of the operations that could go next, the lowest is tried first. Not 0 */
} TimedOperation;

typedef ARRAY(TimedOperation) TimedOperations;

typedef struct {
    double deadline; /* by clock_seconds */
    uint64_t bytes;  /* for what it remembers, beyond the order itself */
} TimedLimits;

/* Sets `*is_found`, and if so fills the empty witness. Operations must be atomic. */
linsweep_status search_in_time(Stepper *stepper, const TimedOperations *operations, TimedLimits limits,
                               Witness *witness, bool *is_found);

#endif
