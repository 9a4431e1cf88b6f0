/* Beam: a sweep that keeps only its best few configurations at each return, and more of them at each turn.
 *
 * Its frontier is a subset of the exact one, so a path through it is a real order and proves the problem
 * valid. Its death proves the problem invalid only if it dropped nothing, which in the end it is wide enough
 * to do. */
#include "solve/rungs/common/beam_sweep.h"

static bool applies(const Problem *problem, const Options *options) {
    (void)problem;
    return !tuned(options, TUNE_NO_NARROW);
}

static bool begin_turn(void *state, const RungTurn *turn, Jobs *jobs) {
    return beam_begin_turn(state, false, turn, jobs);
}

static RungResult end_turn(void *state, const RungTurn *turn, Job *jobs) {
    return beam_end_turn(state, turn, jobs);
}

const RungMethods beam_rung = {
    .applies = applies, .state_size = sizeof(BeamGrowth), .begin_turn = begin_turn, .end_turn = end_turn};
