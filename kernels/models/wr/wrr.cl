/* wrr (Hackett et al., "Substep Linearizability", 2.3.2): write a register, then read it twice. Progress is
 * the number of steps taken. */
#include "operands.h"

static inline StepResult model_step(Step step) {
    Word taken = step.action.f == WRITE_AND_CRASH ? 0 : step.progress[0];
    if (taken == 0)
        step.state[0] = step.action.a;
    else if (step.state[0] != step.pool[step.action.b + taken - 1])
        return STEP_REFUSED;
    if (step.action.f == WRITE_AND_CRASH || taken == 2)
        return STEP_DONE;
    step.progress[0]++;
    return STEP_MORE;
}

#define MODEL_GLANCES(step) ((step).progress[0] != 0)
/* As in wr. */
#define MODEL_SERVES(step, other)                                                                            \
    ((step).pool[(other).b] == (step).action.a || (step).pool[(other).b + 1] == (step).action.a)
