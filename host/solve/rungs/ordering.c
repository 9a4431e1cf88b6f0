#include "solve/rungs/rung.h"

static bool applies(const Problem *problem, const Options *options) {
    (void)problem;
    return !tuned(options, TUNE_NO_ORDERING) && false;
}

static RungResult search(void *state, SearchTurn *turn) {
    (void)state, (void)turn;
    return result_without_proof(false);
}

const RungMethods ordering_rung = {.applies = applies, .state_size = 1, .search = search};
