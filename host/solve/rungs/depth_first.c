/* Depth first: the search of solve/depth, which looks for one order and backtracks.
 *
 * It follows a guess at the order, so it passes through a valid problem whose frontier is too large to sweep,
 * as long as its mistakes show soon. It is exact, so having tried everything it proves the problem invalid.
 */
#include "solve/depth/search.h"

static bool applies(const Problem *problem, const Options *options) {
    return problem->kernels->steps && depth_search_is_on(options);
}

static RungResult search(void *state, SearchTurn *turn) { return depth_search(state, turn); }

static void release(void *state) { depth_search_free(state); }

const RungMethods depth_first_rung = {
    .applies = applies, .state_size = sizeof(DepthSearch), .release = release, .search = search};
