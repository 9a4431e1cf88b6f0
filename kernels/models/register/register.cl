/* register, cas-register and mutex: each operation is a transition on one word. */

#define MODEL_TRANSITIONS

static inline StepResult model_step(Step step) { return take_transition(step); }
