/* set: a bit for each element. */
#include "operands.h"

static inline Word is_member(global const Word *set, Word element) {
    return set[element / 32] >> element % 32 & 1;
}

/* The first element on which the state contradicts an observer, or NONE. */
static inline Word first_mismatch(Step step, Action observer) {
    if (observer.f == SET_CONTAINS)
        return is_member(step.state, observer.a) == observer.b ? NONE : observer.a;
    global const Word *listed = step.pool + observer.a;
    for (Word i = 0; i < observer.b; i++) {
        Word difference = step.state[i];
        if (listed[0] == i) {
            difference ^= listed[1];
            listed += 2;
        }
        if (difference)
            return 32 * i + lowest_bit(difference);
    }
    return NONE;
}

static inline StepResult model_step(Step step) {
    Word element = step.action.a;
    if (step.action.f != SET_UPDATE)
        return done_if(first_mismatch(step, step.action) == NONE);
    step.state[element / 32] ^= (is_member(step.state, element) ^ step.action.b) << element % 32;
    return STEP_DONE;
}

/* Updates of different elements commute, so an observer's mismatches can be mended in order. */
static inline bool mends(Step step, Action other) {
    return other.f != SET_UPDATE && is_member(step.state, step.action.a) != step.action.b &&
           first_mismatch(step, other) == step.action.a;
}

#define MODEL_HIDES(step, other) ((step).action.a == (other).a)
#define MODEL_SERVES(step, other) mends(step, other)
