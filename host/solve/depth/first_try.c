#include "solve/depth/first_try.h"

#include <math.h>

/* About 5 microseconds an operation, so the whole try is too short to need a clock. */
enum { WORK_PER_ENTRY = 1 << 10 };
/* To encode a provisional problem again is dear, so it gets more. As it may be long, it also gets a clock. */
enum { MORE_WORK_IF_PROVISIONAL = 1 << 21, PROVISIONAL_WORK_PER_ENTRY = 1 << 7 };

/* A larger problem may have more operations open than the limit, which the ladder finds out; a
 * provisional one has no such limit. Under --tune
 * tiny small problems are to reach every rung. */
static bool is_worth_trying(const Problem *problem, const Options *options) {
    return (problem->entries.count <= MOST_SLOTS || problem->is_provisional) && problem->kernels->steps &&
           !problem->beyond_limit && problem->start.count <= MOST_STATE_WORDS &&
           depth_search_is_on(options) && !tuned(options, TUNE_ONLY_SWEEPS) && !tuned(options, TUNE_TINY) &&
           !forces_a_kernel(options);
}

RungResult first_try_search(FirstTry *first, const Problem *problem, Resources *resources, TimeBudget budget,
                            bool wants_path) {
    if (!is_worth_trying(problem, resources->options) || !agenda_fill(&first->agenda, problem, NULL))
        return result_without_proof(false);
    uint64_t held = 0, allowance = WORK_PER_ENTRY * problem->entries.count;
    SearchTurn turn = {.agenda = &first->agenda,
                       .options = resources->options,
                       .wants_path = wants_path,
                       .stuck = TIME_NEVER,
                       .allowance = allowance,
                       .next_check = allowance,
                       .budget = {.allowed = INFINITY},
                       .memory = &resources->memory,
                       .held = &held};
    if (problem->is_provisional) {
        turn.allowance = PROVISIONAL_WORK_PER_ENTRY * problem->entries.count +
                         MIN(2 * allowance, (uint64_t)MORE_WORK_IF_PROVISIONAL);
        turn.next_check = 0;
        turn.budget = budget;
        turn.began = clock_seconds();
    }
    depth_search_reset(&first->search);
    RungResult result = depth_search(&first->search, &turn);
    if (held) {
        turn_hold(&turn, 0);
        depth_search_free(&first->search);
    }
    return result;
}

void first_try_free(FirstTry *first) {
    agenda_free(&first->agenda);
    depth_search_free(&first->search);
}
