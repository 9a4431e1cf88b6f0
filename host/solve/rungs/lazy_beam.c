/* Beam with lazy crashes: a beam that spends a crashed operation only at a return that cannot do without one.
 *
 * Otherwise the ways of spending crashed operations fill the beam. Its paths are real orders, as the plain
 * beam's are. Laziness counts as dropping configurations, so its death proves the problem invalid only if
 * there was no crashed operation to spend until then. */
#include "solve/rungs/common/beam_sweep.h"

/* Some orders need a crashed operation early, and no width finds those. */
enum { LAST_LEVEL = 10 };

static bool has_crashed(const Problem *problem) {
    for (size_t i = 0; i < problem->entries.count; i++)
        if (problem->entries.items[i].kind == ENTRY_CRASHED)
            return true;
    return false;
}

static bool applies(const Problem *problem, const Options *options) {
    return !tuned(options, TUNE_NO_NARROW) && has_crashed(problem);
}

static bool begin_turn(void *state, const RungTurn *turn, Jobs *jobs) {
    return beam_begin_turn(state, true, turn, jobs);
}

static RungResult end_turn(void *state, const RungTurn *turn, Job *jobs) {
    BeamGrowth *growth = state;
    RungResult result = beam_end_turn(growth, turn, jobs);
    if (result.outcome == RUNG_GOES_ON && growth->level > LAST_LEVEL)
        result.outcome = RUNG_EXHAUSTED;
    return result;
}

const RungMethods lazy_beam_rung = {
    .applies = applies, .state_size = sizeof(BeamGrowth), .begin_turn = begin_turn, .end_turn = end_turn};
