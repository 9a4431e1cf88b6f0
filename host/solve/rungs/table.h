/* The list of rungs, with all that the ladder needs to schedule them. */
#ifndef SOLVE_RUNGS_TABLE_H
#define SOLVE_RUNGS_TABLE_H

#include "solve/rungs/rung.h"

/* A rung of the first weight has every turn until it is exhausted. */
enum { WEIGHT_GOES_FIRST, WEIGHT_FAVOURED, WEIGHT_USUAL = 3 };

typedef enum {
    /* Given enough time and memory it decides any problem. When no such rung is left, the ladder gives up. */
    RUNG_COMPLETE = 1 << 0,
    /* The other rungs' work allowances grow with the work of this one. */
    RUNG_SETS_PACE = 1 << 1,
    /* The row above is a cheaper form of it. If that applies, this one lets the rows below begin first. */
    RUNG_STARTS_LATE = 1 << 2,

    /* It looks only near the place where the search is stuck. */
    RUNG_LOCAL = 1 << 3,
    /* Its first failure shows where the search is stuck, but a larger try of its own may well get through. So
     * local rungs that have not begun wait for a few of those. */
    RUNG_DELAYS_LOCAL = 1 << 4,
    /* Its failure has cost a pass over the whole problem, which a local rung can spare the others from
     * repeating. So local rungs go next. */
    RUNG_HANDS_OVER_TO_LOCAL = 1 << 5,

    /* It is of use only where the condition has set real time aside. */
    RUNG_WEAK_ONLY = 1 << 6,
} RungTrait;

typedef struct {
    const RungMethods *methods;
    uint32_t weight; /* what a unit of its work counts for: twice the weight is half the share */
    unsigned traits; /* RungTraits */
} RungRow;

enum { MOST_RUNGS = 20 };
extern const RungRow rung_table[];
extern const size_t rung_count;

static inline bool rung_has_trait(size_t rung, RungTrait trait) { return rung_table[rung].traits & trait; }
static inline bool rung_is_search(size_t rung) { return rung_table[rung].methods->search != NULL; }

#endif
