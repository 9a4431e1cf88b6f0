/* The positions from which a depth-first search has found no way to the end. Positions are compared in full,
 * so a hash only says where to look. */
#ifndef SOLVE_DEPTH_DEAD_ENDS_H
#define SOLVE_DEPTH_DEAD_ENDS_H

#include "solve/depth/position.h"

typedef struct {
    Word hash;
    Word record; /* its offset in `records`, or 0 if the cell is free */
} DeadEndCell;

/* A zeroed table is empty. */
typedef struct {
    ARRAY(DeadEndCell) cells; /* open addressing */
    size_t count;
    /* Each is the length of a key, a number of classes, the key, and then each of those classes with how many
     * it had spent. */
    Words records;
    Word most_done; /* the greatest `done_count` among them */
    Words key;      /* scratch space */
    uint64_t work;  /* that has been done, for the caller to take */
} DeadEnds;

/* False where the search is further on than it has ever failed. */
static inline bool dead_ends_may_include(const DeadEnds *table, const Position *position) {
    return table->count && position->done_count <= table->most_done;
}

/* Whether the position is one of them; or, if `by_dominance`, is like one but has spent more. */
bool dead_ends_include(DeadEnds *table, const Position *position, bool by_dominance);
bool dead_ends_add(DeadEnds *table, const Position *position); /* false without memory */

uint64_t dead_ends_bytes(const DeadEnds *table);
void dead_ends_clear(DeadEnds *table); /* keeps the memory */
void dead_ends_free(DeadEnds *table);

#endif
