/* Which rungs of a ladder are open, and each one's share of the work. Only ladder.c needs this. */
#ifndef SOLVE_SHARES_H
#define SOLVE_SHARES_H

#include "solve/ladder.h"

void shares_open_rungs(Ladder *ladder);
void shares_close_sweeps(Ladder *ladder); /* once none can get further, for want of slots */

bool shares_has_nothing_left(const Ladder *ladder);
bool shares_has_open_search(const Ladder *ladder);
bool shares_is_last_complete_sweep(const Ladder *ladder, size_t rung);

size_t shares_next_rung(const Ladder *ladder); /* some rung must be waiting */
/* The work for a rung's next turn: of sweeps, or of a search on the host. */
uint64_t shares_work_allowance(const Ladder *ladder, size_t rung);
uint64_t shares_search_allowance(const Ladder *ladder, size_t rung);
void shares_handicap_after_failure(Ladder *ladder, size_t rung, uint64_t work);

#endif
