/* One turn of a search that runs on the host, and the limits on its work, time and memory. */
#ifndef SOLVE_SEARCH_TURN_H
#define SOLVE_SEARCH_TURN_H

#include "base/options.h"
#include "device/memory.h"
#include "solve/agenda.h"
#include "sweep/job.h"

/* Work is counted in the unit of a sweep's, which takes about 5 ns. The ladder shares out time by it, so a
 * search should count what it really does. */
typedef struct {
    const Agenda *agenda; /* the same at every turn */
    const Options *options;
    bool wants_path; /* a proof of validity must come with its path */
    Time stuck;      /* as in a RungContext. A search for a valid order may move it on */

    /* For the functions below. */
    uint64_t work, allowance, next_check;
    bool is_over;
    TimeBudget budget;
    double began;
    MemoryBudget *memory;
    uint64_t *held; /* bytes, from one turn to the next */
} SearchTurn;

void turn_check_limits(SearchTurn *turn); /* only for turn_spend */

/* Counts work. Once this is false the search should return soon, ready to go on at its next turn. */
static inline bool turn_spend(SearchTurn *turn, uint64_t work) {
    turn->work += work;
    if (turn->work >= turn->next_check)
        turn_check_limits(turn);
    return !turn->is_over;
}

/* Declares how many bytes the search holds, or is about to. False if it may not have so many. */
static inline bool turn_hold(SearchTurn *turn, uint64_t bytes) {
    return bytes == *turn->held || memory_hold(turn->memory, turn->held, bytes);
}

#endif
