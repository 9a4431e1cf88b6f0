/* Decides problems by sweeping them in several ways, cheapest first. docs/algorithm.md describes the rungs.
 */
#ifndef SOLVE_LADDER_H
#define SOLVE_LADDER_H

#include "solve/task.h"
#include "sweep/runner.h"

/* The caller sets the first four fields and zeroes the rest. */
typedef struct {
    Problem problem; /* prepared for the sweep */
    TimeBudget budget;
    bool wants_path;
    size_t owner; /* the caller's own */

    Decision decision;
    Path path;
} Search;

typedef ARRAY(Search) Searches;

/* Decides every search. They take their turns together, so that a launch holds a sweep of each. */
linsweep_status climb_ladder(DeviceSession *session, Searches *searches);
void searches_clear(Searches *searches);

#endif
