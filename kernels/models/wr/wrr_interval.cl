/* wrr as intervals (Hackett et al., "Substep Linearizability", 2.5.2). The order in which invocations join I
 * is the paper's permutation s. A pending operation may set its `obs` to the value of an invocation in I that
 * is not before its own; since its response must return `obs` first, only that value is worth noting. Every
 * response returns second the value of the last invocation in s. */
#include "operands.h"

#define SPECIFICATION_NOTES
enum { SPECIFICATION_CHOICES = 1 };
enum { LAST_INVOKED };

static inline bool interval_invoke(Step step) {
    step.state[LAST_INVOKED] = step.action.a;
    return true;
}

static inline bool interval_note(Step step) { return step.state[LAST_INVOKED] == step.pool[step.action.b]; }

static inline bool interval_respond(Step step) {
    return step.state[LAST_INVOKED] == step.pool[step.action.b + 1];
}

static inline bool interval_end(Step step) {
    step.state[LAST_INVOKED] = 0;
    return true;
}

#include "../intervals.cl"
