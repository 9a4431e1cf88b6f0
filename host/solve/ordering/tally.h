/* A refutation by counting, which clauses would need exponentially many conflicts to find. Some events each
 * use up a thing that another supplied: a removal uses up an item, and a compare-and-set a write. So by no
 * time can more of one kind have been used up than may have been supplied. */
#ifndef SOLVE_ORDERING_TALLY_H
#define SOLVE_ORDERING_TALLY_H

#include "solve/ordering/search.h"

typedef struct {
    uint64_t kind;
    uint64_t when; /* twice a period, and one more if it uses up */
    Time due;
} TallyMark;

/* Start with it zeroed. */
struct Tally {
    ARRAY(TallyMark) marks;
    bool no_memory;
};

void tally_supply(Tally *tally, const Ordering *ordering, uint64_t kind, Word event);
void tally_use_up(Tally *tally, const Ordering *ordering, uint64_t kind, Word event); /* one that completed */

/* Frees the tally. Returns a completion by which too much has been used up, or TIME_NEVER. */
Time tally_finish(Tally *tally);

#endif
