/* A depth-first search for an order of an agenda's items, on the host. It is exact for every model and
 * condition, and quick where a good guess at the order needs little mending. */
#ifndef SOLVE_DEPTH_SEARCH_H
#define SOLVE_DEPTH_SEARCH_H

#include "solve/depth/descent.h"
#include "solve/rungs/rung.h"

/* Start with it zeroed. It keeps its memory from one agenda to the next. */
typedef struct {
    bool takes_any_time; /* the caller's to set: a failing time need not be the first */
    bool has_begun;
    Descent descent;
    DescentLimits limits;
    Time reached;           /* the latest deadline of any descent so far */
    uint64_t work_in_vain;  /* since the descent last got further */
    uint64_t patience;      /* how much of that a descent that was cut is allowed */
    Word done_when_emptied; /* the descent's `most_done`, when its dead ends were last forgotten */
    Word examined;          /* the last reader that was examined for a stale read, or NONE */
    Time wrong_by;          /* once the agenda is known to have no order; until then TIME_NEVER */
} DepthSearch;

/* It is the narrowest of searches, so the beams' switch covers it too. */
static inline bool depth_search_is_on(const Options *options) {
    return !tuned(options, TUNE_NO_DEPTH_FIRST) && !tuned(options, TUNE_NO_NARROW);
}

/* Goes on with the turn's agenda, as a rung's `search` does, or starts on it. */
RungResult depth_search(DepthSearch *search, SearchTurn *turn);
/* Makes the next turn start on a new agenda. */
static inline void depth_search_reset(DepthSearch *search) { search->has_begun = false; }
static inline void depth_search_free(DepthSearch *search) { descent_free(&search->descent); }

#endif
