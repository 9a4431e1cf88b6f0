/* What a model may define besides its step, the defaults, and the one layer through which the search calls.
 *
 * MODEL_TRANSITIONS          every action is a transition on one word, so the search can index them by state
 * MODEL_CHOICES(step)        how many successors to try
 * MODEL_GLANCES(step)        the next step only looks at the state, and taking it early can never hurt
 * MODEL_HIDES(step, other)   this overwrite wipes out the whole effect of that hideable action
 * MODEL_SERVES(step, other)  false if, for that open action's sake, this one could as well wait or be hidden
 * MODEL_DOOMS(step, other)   after this step that action can never take effect */

#ifndef MODEL_CHOICES
#define MODEL_CHOICES(step) 1U
#endif
#ifndef MODEL_GLANCES
#define MODEL_GLANCES(step) false
#endif
#ifndef MODEL_HIDES
#define MODEL_HIDES(step, other) true
#endif

enum {
    TRAITS_OF_PROCESSES = TRAIT_SEQUENCE | TRAIT_SEQUENCE_CRASH,
    TRAITS_FOREIGN = TRAITS_OF_PROCESSES | TRAIT_PROBE
};

static inline bool is_models_own(Action action) { return !(action.traits & TRAITS_FOREIGN); }

/* Under sequential consistency the state opens with how many operations each process has done, and a process
 * is one long action. This is the model's step for the operation that is next. */
static inline Step next_of_process(Step step) {
    Word index = step.action.traits & TRAIT_SEQUENCE ? step.state[step.action.f] : 0;
    global const Instruction *instruction = (global const Instruction *)(step.pool + step.action.a) + index;
    step.action = instruction->action;
    step.state += instruction->state;
    step.pool += instruction->pool;
    return step;
}

static inline Step unwrap(Step step) {
#ifndef MODEL_TRANSITIONS
    if (step.action.traits & TRAITS_OF_PROCESSES)
        return next_of_process(step);
#endif
    return step;
}

static inline StepResult take_step(Step step) {
#ifndef MODEL_TRANSITIONS
    Action action = step.action;
    if (action.traits & TRAIT_PROBE)
        return take_transition(step);
    if (action.traits & TRAIT_SEQUENCE_CRASH && step.state[action.f] < action.b)
        return STEP_REFUSED;
    StepResult result = model_step(unwrap(step));
    if (action.traits & TRAIT_SEQUENCE && result == STEP_DONE && ++step.state[action.f] < action.b)
        return STEP_NEXT;
    return result;
#else
    return model_step(step);
#endif
}

static inline Word count_choices(Step step) {
    return step.action.traits & TRAIT_PROBE ? 1 : MODEL_CHOICES(unwrap(step));
}

static inline bool only_reads(Step step) { return unwrap(step).action.traits & TRAIT_READ_ONLY; }

static inline bool glances(Step step) {
    return !(step.action.traits & TRAIT_PROBE) && MODEL_GLANCES(unwrap(step));
}

static inline bool hides(Step step, Action other) {
    (void)other;
    return !is_models_own(step.action) || MODEL_HIDES(step, other);
}
