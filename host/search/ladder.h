/* Decides problems by sweeping them in several ways, cheapest first. docs/algorithm.md describes the rungs.
 */
#ifndef SEARCH_LADDER_H
#define SEARCH_LADDER_H

#include "search/runner.h"
#include "search/subject.h"

/* The caller sets the first four fields and zeroes the rest. */
typedef struct {
    Problem problem; /* prepared for the sweep */
    Account account;
    bool wants_path;
    size_t owner; /* the caller's own */

    Ruling ruling;
    Path path;
} Case;

typedef ARRAY(Case) Cases;

/* Rules on every case. They climb side by side, so that a launch holds a sweep of each. */
linsweep_status climb_ladder(Engine *engine, Cases *cases);
void cases_clear(Cases *cases);

#endif
