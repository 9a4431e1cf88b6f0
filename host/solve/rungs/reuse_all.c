/* Reuse all: a sweep in which any open or crashed operation can take effect again and again.
 *
 * This is the loosest bound and the cheapest, so it refutes most invalid registers however many clients they
 * have. It cannot prove a problem valid, since its path may have used an open operation twice. It applies to
 * models with finitely many states and no substeps. */
#include "solve/rungs/common/reuse_sweep.h"

static bool applies(const Problem *problem, const Options *options) {
    return !problem->progress_words && !problem->has_processes && may_reuse(problem, options) &&
           !tuned(options, TUNE_NO_LOOSE);
}

static bool begin_turn(void *state, const RungTurn *turn, Jobs *jobs) {
    return reuse_begin_turn(state, turn, SWEEP_REUSE_LIVE, jobs);
}

static RungResult end_turn(void *state, const RungTurn *turn, Job *jobs) {
    if (job_refuted(jobs))
        return result_of_refutation(jobs);
    if (passed_without_overuse(jobs))
        return result_without_proof(false); /* counting more classes would not rule that path out */
    return result_without_proof(reuse_improve(state, turn->context->options, jobs));
}

const RungMethods reuse_all_rung = {.applies = applies,
                                    .state_size = sizeof(ReuseState),
                                    .begin_turn = begin_turn,
                                    .end_turn = end_turn,
                                    .release = reuse_release};
