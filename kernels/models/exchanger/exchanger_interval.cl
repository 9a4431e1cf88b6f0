/* exchanger as intervals (Hackett et al., "Substep Linearizability", section 5): I is one call that receives
 * nil, or two that each receive what the other offers, and R answers just those. */
#include "operands.h"

enum { SPECIFICATION_CHOICES = 1 };
enum { CALLS, FIRST_OFFERS, FIRST_RECEIVES, UNANSWERED };

/* A crashed call may have received anything, which is NONE. */
static inline bool interval_invoke(Step step) {
    bool crashed = step.action.f == EXCHANGE_CRASHED;
    Word offers = step.action.a, receives = crashed ? NONE : step.action.b;
    global Word *state = step.state;
    state[UNANSWERED] += !crashed;
    if (state[CALLS]++ == 0) {
        state[FIRST_OFFERS] = offers;
        state[FIRST_RECEIVES] = receives;
        return !crashed; /* A crashed call matters only as a partner, and I has no order. */
    }
    bool swapped = state[FIRST_RECEIVES] == offers && (crashed || receives == state[FIRST_OFFERS]);
    state[FIRST_OFFERS] = state[FIRST_RECEIVES] = 0;
    return state[CALLS] == 2 && swapped;
}

static inline bool interval_respond(Step step) {
    step.state[UNANSWERED]--;
    return step.state[CALLS] == 2 || step.action.b == 0;
}

static inline bool interval_end(Step step) {
    step.state[CALLS] = step.state[FIRST_OFFERS] = step.state[FIRST_RECEIVES] = 0;
    return step.state[UNANSWERED] == 0;
}

#include "../intervals.cl"
