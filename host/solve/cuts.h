/* The states that the start of an object can leave, so that a counterexample can do without that start.
 *
 * A cut is just after a completion. If the object has a valid order, it has one that passes through the cut:
 * all that has completed, and some of what is open, leaves one of the cut's states, and the rest follows. */
#ifndef SOLVE_CUTS_H
#define SOLVE_CUTS_H

#include "solve/task.h"

enum { MOST_CUTS = 64, MOST_STATES_AT_CUT = 64 };

typedef struct {
    Time time;
    Words states;   /* as the model's state_as_value gives them */
    Words unplaced; /* open operations that may be on either side */
} Cut;

typedef struct {
    Time until;             /* cuts are to be before this */
    const bool *only_reads; /* by operation: more than the model's encoding says */
    size_t most_exact;      /* in a larger frontier, crashed operations may be taken again */
    size_t most_configurations;
    uint64_t most_bytes;
    double deadline;
} CutsQuery;

/* Start with it zeroed. */
typedef struct {
    size_t count;
    Cut items[MOST_CUTS]; /* the last ones that were reached and have few states, in no order */
    /* By operation: it is before every cut from this time on. Until then it is after each, unless it has
     * crashed or that lists it as unplaced. */
    Words placed_from;
    double delay; /* seconds that went in waiting for a compiler, and were added to the deadline */
} Cuts;

void cuts_free(Cuts *cuts);

#endif
