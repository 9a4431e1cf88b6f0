/* Reuse crashed: a sweep in which crashed operations can take effect again and again, and open ones only
 * once.
 *
 * Its death proves the problem invalid. A path that took no class more often than it has members is a real
 * order, and proves it valid. After any other path, some of the overused classes are counted exactly and the
 * sweep is run again. With every class counted it is the exact sweep, and where reuse is not possible it
 * begins as that, so this rung applies to every problem. */
#include "solve/rungs/common/reuse_sweep.h"
#include "solve/rungs/common/whole_sweep.h"

static bool applies(const Problem *problem, const Options *options) {
    (void)problem, (void)options;
    return true;
}

static bool begin_turn(void *state, const RungTurn *turn, Jobs *jobs) {
    return reuse_begin_turn(state, turn, turn->records_path ? SWEEP_TRACE : 0, jobs);
}

static RungResult end_turn(void *state, const RungTurn *turn, Job *jobs) {
    if (job_refuted(jobs))
        return result_of_refutation(jobs);
    /* With reuse it may get further than any real order does, so a beam's progress is the better guide. */
    if (turn->is_last_resort)
        note_progress(turn->context, jobs);
    if (passed_without_overuse(jobs))
        return result_of_pass(turn->context, jobs);
    return result_without_proof(reuse_improve(state, turn->context->options, jobs));
}

const RungMethods reuse_crashed_rung = {.applies = applies,
                                        .state_size = sizeof(ReuseState),
                                        .begin_turn = begin_turn,
                                        .end_turn = end_turn,
                                        .release = reuse_release};
