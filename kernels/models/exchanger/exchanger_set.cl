/* exchanger as sets (Hackett et al., "Substep Linearizability", A.1): a set is one call that receives nil, or
 * two that swap. */
#include "operands.h"

#define SET_SEQUENTIAL
enum { SPECIFICATION_CHOICES = 1 };
enum { MEMBERS, WANTS_OFFER, WANTS_RESULT };

/* The first member says what its partner must be. A crashed call matters only as that partner. */
static inline bool interval_invoke(Step step) {
    bool crashed = step.action.f == EXCHANGE_CRASHED, first = step.state[MEMBERS]++ == 0;
    bool partner = step.state[MEMBERS] == 2 && step.action.a == step.state[WANTS_OFFER] &&
                   (crashed || step.action.b == step.state[WANTS_RESULT]);
    step.state[WANTS_OFFER] = first ? step.action.b : 0;
    step.state[WANTS_RESULT] = first ? step.action.a : 0;
    return first ? !crashed : partner;
}

static inline bool interval_respond(Step step) { return step.state[MEMBERS] == 2 || step.action.b == 0; }

static inline bool interval_end(Step step) {
    step.state[MEMBERS] = step.state[WANTS_OFFER] = step.state[WANTS_RESULT] = 0;
    return true;
}

#include "../intervals.cl"
