/* Bounds: decides a counter from what its reads say about the sum.
 *
 * The first turn holds each read to the bounds that the additions and the earlier reads put on it
 * (sums/read_bounds.c), which can prove only that the problem is invalid. If all amounts have one sign, the
 * reads must also take effect in the order of their results, and the later turns search for the additions
 * that lead from each result to the next (sums/level_search.c). */
#include "solve/rungs/sums/level_search.h"
#include "solve/rungs/sums/levels.h"
#include "solve/rungs/sums/read_bounds.h"

enum { WORK_PER_ENTRY = 32 };

typedef struct {
    LevelSearch *levels; /* NULL before the first turn */
} BoundsRung;

static bool applies(const Problem *problem, const Options *options) {
    return problem->is_sum && !tuned(options, TUNE_NO_BOUNDS);
}

static RungResult search(void *state, SearchTurn *turn) {
    BoundsRung *rung = state;
    const Problem *problem = turn->agenda->objects;
    if (rung->levels)
        return level_search_turn(rung->levels, turn);
    Time wrong_by;
    if (turn->agenda->has_program_order || !find_read_out_of_bounds(problem, &wrong_by))
        return result_without_proof(false);
    if (wrong_by != TIME_NEVER)
        return result_of_no_order(wrong_by);
    rung->levels = has_one_sign(problem) ? level_search_new(problem) : NULL;
    turn_spend(turn, WORK_PER_ENTRY * problem->entries.count);
    return rung->levels ? level_search_turn(rung->levels, turn) : result_without_proof(false);
}

static void release(void *state) { level_search_free(((BoundsRung *)state)->levels); }

const RungMethods bounds_rung = {
    .applies = applies, .state_size = sizeof(BoundsRung), .release = release, .search = search};
