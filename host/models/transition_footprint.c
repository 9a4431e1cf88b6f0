#include "models/transitions.h"
#include "problem/footprint.h"

bool transition_footprint(const Problem *problem, Action action, Footprint *footprint) {
    (void)problem;
    UseKind read = action.traits & TRAIT_NEGATED ? USE_READ_OTHER : USE_READ;
    footprint->steps = 1;
    return (action.a == NONE || footprint_add(footprint, (CellUse){0, read, 0, action.a})) &&
           (action.traits & TRAIT_READ_ONLY ||
            footprint_add(footprint, (CellUse){0, USE_WRITE, 0, action.b}));
}
