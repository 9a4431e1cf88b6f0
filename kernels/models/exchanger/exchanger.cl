/* exchanger (Hackett et al., "Substep Linearizability", section 5): one call proposes, its partner accepts,
 * and the first finishes, with nothing in between. The two roles are symmetric, so a crashed call only
 * accepts. */
#include "operands.h"

enum { STAGE, PROPOSED_VALUE, EXPECTED_VALUE };
enum { IDLE, PROPOSED, ACCEPTED };
enum { CHOOSE_PARTNER, CHOOSE_ALONE };

static inline StepResult set_stage(Step step, Word stage, Word proposed, Word expected) {
    step.state[STAGE] = stage;
    step.state[PROPOSED_VALUE] = proposed;
    step.state[EXPECTED_VALUE] = expected;
    return stage == PROPOSED ? STEP_MORE : STEP_DONE;
}

static inline StepResult model_step(Step step) {
    Action action = step.action;
    bool crashed = action.f == EXCHANGE_CRASHED;
    Word stage = step.state[STAGE];
    if (!crashed && step.progress[0])
        return stage == ACCEPTED ? set_stage(step, IDLE, 0, 0) : STEP_REFUSED;
    if (action.f == EXCHANGE_ALONE || step.choice == CHOOSE_ALONE)
        return done_if(stage == IDLE);
    if (stage == IDLE && !crashed) {
        step.progress[0] = true;
        return set_stage(step, PROPOSED, action.a, action.b);
    }
    bool fits = stage == PROPOSED && step.state[EXPECTED_VALUE] == action.a &&
                (crashed || step.state[PROPOSED_VALUE] == action.b);
    return fits ? set_stage(step, ACCEPTED, 0, 0) : STEP_REFUSED;
}

/* A result of nil means no partner, or a partner that offered nil. */
#define MODEL_CHOICES(step) ((step).action.f == EXCHANGE_COMPLETED && (step).action.b == 0 ? 2U : 1U)
