/* A depth-first search for an order of an agenda's items, on the host. It is exact for every model and
 * condition, and quick where a good guess at the order needs little mending. */
#ifndef SOLVE_DEPTH_SEARCH_H
#define SOLVE_DEPTH_SEARCH_H

#include "solve/depth/dead_ends.h"
#include "solve/rungs/rung.h"

/* A move that is yet to be tried. The open updates come first, by rank, and then the classes. */
typedef struct {
    Word item;        /* an open update; or the head of their list, once they have all been tried */
    Word crash_class; /* and from then on, a class */
    Word choice;
} Candidate;

/* Start with it zeroed. It keeps its memory from one agenda to the next. */
typedef struct {
    const HostSteps *steps;
    const Options *options;
    Position position;
    Candidate next; /* from that position */
    DeadEnds dead_ends;
    uint64_t work; /* not yet spent from the turn */
    bool has_begun, lacks_memory;

    Time reached;              /* the latest deadline of any position */
    Word most_done;            /* in any position */
    Word done_when_emptied;    /* the same, when the dead ends were last forgotten for want of memory */
    uint64_t work_when_deeper; /* `all_work` when the search last got further, or started again */
    uint64_t all_work, patience;
    Word longest_run; /* of optional moves, that this pass allows */
    bool was_cut;     /* this pass has left out a move for that */
} DepthSearch;

/* Goes on with the turn's agenda, as a rung's `search` does, or starts on it. */
RungResult depth_search(DepthSearch *search, SearchTurn *turn);
/* Makes the next turn start on a new agenda. */
static inline void depth_search_reset(DepthSearch *search) { search->has_begun = false; }
void depth_search_free(DepthSearch *search);

#endif
