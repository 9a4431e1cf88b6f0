/* A model of callbacks whose steps are asked as the search comes to them. */
#include "operands.h"

static inline Word count_successors(Step step) {
    Word unused;
    return callback_step(step.pool, step.state[0], step.action.a, NONE, &unused);
}

#define MODEL_CHOICES(step) count_successors(step)

static inline StepResult model_step(Step step) {
    Word next;
    if (step.choice >= callback_step(step.pool, step.state[0], step.action.a, step.choice, &next))
        return STEP_REFUSED;
    if (!(step.action.traits & TRAIT_READ_ONLY))
        step.state[0] = next;
    return STEP_DONE;
}
