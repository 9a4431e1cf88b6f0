/* The same transitions, for a problem whose state is several registers. The search cannot index its actions
 * by state, so this does not define MODEL_TRANSITIONS. */

static inline StepResult model_step(Step step) { return take_transition(step); }
