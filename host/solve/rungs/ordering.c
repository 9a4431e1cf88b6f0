/* Ordering: a search that repairs one guess at the order, and learns from its mistakes. It is exact, and
 * solve/ordering/search.h says how it works. */
#include "solve/ordering/rules.h"

static bool applies(const Problem *problem, const Options *options) {
    return ordering_rules_for(problem) && !tuned(options, TUNE_NO_ORDERING);
}

static RungResult search(void *state, SearchTurn *turn) { return ordering_search(state, turn); }

static void release(void *state) { ordering_close(state); }

const RungMethods ordering_rung = {
    .applies = applies, .state_size = sizeof(Ordering), .search = search, .release = release};
