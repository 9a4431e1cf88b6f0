/* wr as intervals (Hackett et al., "Substep Linearizability", 2.5.1): (I, R) is a transition when there is an
 * invocation in I whose value every response in R returns. Each invocation may choose to be that one. */
#include "operands.h"

enum { SPECIFICATION_CHOICES = 2 };
enum { HAS_CHOSEN, CHOSEN_VALUE };

static inline bool interval_invoke(Step step) {
    if (!step.choice)
        return true;
    if (step.state[HAS_CHOSEN])
        return false;
    step.state[HAS_CHOSEN] = true;
    step.state[CHOSEN_VALUE] = step.action.a;
    return true;
}

static inline bool interval_respond(Step step) {
    return step.state[HAS_CHOSEN] && step.state[CHOSEN_VALUE] == step.action.b;
}

static inline bool interval_end(Step step) {
    bool chosen = step.state[HAS_CHOSEN];
    step.state[HAS_CHOSEN] = step.state[CHOSEN_VALUE] = 0;
    return chosen;
}

#include "../intervals.cl"
