/* counter: a 64-bit sum. The host has made sure that it cannot overflow. */
#include "operands.h"

static inline StepResult model_step(Step step) {
    Bits sum = (Bits)step.state[1] << 32 | step.state[0];
    Bits operand = (Bits)step.action.b << 32 | step.action.a;
    if (step.action.f == COUNTER_READ)
        return done_if(sum == operand);
    sum += operand;
    step.state[0] = (Word)sum;
    step.state[1] = (Word)(sum >> 32);
    return STEP_DONE;
}
