/* A model of callbacks whose every step has been put in a table, so that any device can run it. */
#include "operands.h"

static inline global const Word *successor_bounds(Step step) {
    return step.pool + step.action.a + step.state[0];
}

#define MODEL_CHOICES(step) (successor_bounds(step)[1] - successor_bounds(step)[0])

static inline StepResult model_step(Step step) {
    global const Word *bounds = successor_bounds(step);
    if (step.choice >= bounds[1] - bounds[0])
        return STEP_REFUSED;
    if (!(step.action.traits & TRAIT_READ_ONLY))
        step.state[0] = step.pool[bounds[0] + step.choice];
    return STEP_DONE;
}
