/* A descent is one run of the depth-first search, from the start of an agenda to an order or to the last dead
 * end. */
#ifndef SOLVE_DEPTH_DESCENT_H
#define SOLVE_DEPTH_DESCENT_H

#include "base/options.h"
#include "solve/depth/dead_ends.h"
#include "solve/depth/supplies.h"

typedef struct {
    Word longest_run; /* the most moves in a row of items that need not take effect */
    Time horizon;     /* it looks ahead only to readers that are due by then */
} DescentLimits;

/* A move that is yet to be tried. The open updates come first, by rank, and then the classes. */
typedef struct {
    Word item;        /* an open update; or the head of their list, once they have all been tried */
    Word crash_class; /* and from then on, a class */
    Word choice;
} Candidate;

/* Start with it zeroed. It keeps its memory from one start to the next. */
typedef struct {
    const HostSteps *given_steps; /* the caller's to set, for a model that has none of its own */
    const HostSteps *steps;
    const Options *options;
    Word longest_run;
    Position position;
    Candidate next; /* from that position */
    DeadEnds dead_ends;
    Supplies supplies;
    bool has_supplies, has_glances;
    uint64_t work; /* that descent_go_on has yet to report */

    bool lacks_memory; /* then nothing below holds */
    bool has_failed;   /* every move from the start has led to a dead end */
    bool was_cut;      /* it has left out a move for `longest_run`, so failing proves nothing */
    Word most_done;    /* the greatest `done_count` of any position */
    Time reached;      /* the latest deadline of any */
    /* Of the readers for whose sake a move was left out: the latest due time, or 0; and the one that stopped
     * the search furthest on, or NONE. */
    Time foreseen;
    Word blamed, done_when_blamed;
} Descent;

void descent_start(Descent *descent, const Agenda *agenda, const Options *options, DescentLimits limits);
uint64_t descent_go_on(Descent *descent,
                       uint64_t allowance); /* for about so much work; returns how much it did */
void descent_free(Descent *descent);

static inline bool descent_has_passed(const Descent *descent) {
    return !descent->lacks_memory && descent->position.deadline == TIME_NEVER;
}

static inline bool descent_is_under_way(const Descent *descent) {
    return !descent->lacks_memory && !descent->has_failed && !descent_has_passed(descent);
}

#endif
