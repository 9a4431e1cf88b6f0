/* wr (Hackett et al., "Substep Linearizability", 2.3.1): write a register, then read it. Of a crashed one,
 * only the write can matter. */
#include "operands.h"

static inline StepResult model_step(Step step) {
    if (step.action.f == WRITE_AND_READ && step.progress[0])
        return done_if(step.state[0] == step.action.b);
    step.state[0] = step.action.a;
    if (step.action.f == WRITE_AND_CRASH)
        return STEP_DONE;
    step.progress[0] = true;
    return STEP_MORE;
}

#define MODEL_GLANCES(step) ((step).progress[0] != 0)
/* An operation reads only after its own write, so a crashed write can serve only one that is open. */
#define MODEL_SERVES(step, other) ((other).b == (step).action.a)
