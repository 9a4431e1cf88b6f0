/* register, cas-register and mutex: each operation is a transition on one word. */

#ifndef UNINDEXED
#define MODEL_TRANSITIONS
#endif

static inline StepResult model_step(Step step) { return take_transition(step); }
