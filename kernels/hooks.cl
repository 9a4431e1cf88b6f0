/* The one layer through which the search calls a model. Besides model_step, a model may define these macros.
 * The last four are for the pruning rules in sweep/rules.
 *
 * MODEL_CHOICES(step)        how many successors to try
 * MODEL_FAULTS               a step may report a mistake in step.fault, which ends the search
 * MODEL_IS_TOO_LATE(step)    neither this state nor any after it allows the action; for a Trial
 * MODEL_TRANSITIONS          every action is a transition on one word, so the search can index them by state
 * MODEL_GLANCES(step)        the next substep only looks at the state, and taking it early can never hurt
 * MODEL_HIDES(step, other)   this overwrite wipes out the whole effect of that hideable action
 * MODEL_SERVES(step, other)  false if that open action has no use for the result of this step
 * MODEL_DOOMS(step, other)   after this step that action can never take effect
 *
 * The search tests the MODEL_HAS_ constants with a plain `if`, which the compiler resolves. */

#ifndef MODEL_CHOICES
#define MODEL_CHOICES(step) 1U
#endif
#ifdef MODEL_TRANSITIONS
#define MODEL_HAS_TRANSITIONS true
#else
#define MODEL_HAS_TRANSITIONS false
#endif
#ifdef MODEL_FAULTS
#define MODEL_HAS_FAULTS true
#else
#define MODEL_HAS_FAULTS false
#endif
#ifndef MODEL_IS_TOO_LATE
#define MODEL_IS_TOO_LATE(step) false
#endif
#ifndef MODEL_GLANCES
#define MODEL_GLANCES(step) false
#endif
#ifndef MODEL_HIDES
#define MODEL_HIDES(step, other) ((void)(other), true)
#endif
#ifdef MODEL_SERVES
#define MODEL_HAS_SERVES true
#else
#define MODEL_HAS_SERVES false
#define MODEL_SERVES(step, other) true
#endif
#ifdef MODEL_DOOMS
#define MODEL_HAS_DOOMS true
#else
#define MODEL_HAS_DOOMS false
#define MODEL_DOOMS(step, other) false
#endif

enum {
    TRAITS_OF_PROCESSES = TRAIT_SEQUENCE | TRAIT_SEQUENCE_CRASH,
    TRAITS_FOREIGN = TRAITS_OF_PROCESSES | TRAIT_PROBE
};

/* False for a whole process and for the known-answer test's transitions, which the model cannot read. */
static inline bool is_models_own(Action action) { return !(action.traits & TRAITS_FOREIGN); }

/* Under sequential consistency a process is one long action, and the state opens with how many operations
 * each process has done. This returns the model's step for the process's next operation. */
static inline Step next_of_process(Step step) {
    Word index = step.action.traits & TRAIT_SEQUENCE ? step.state[step.action.f] : 0;
    global const Instruction *instruction = (global const Instruction *)(step.pool + step.action.a) + index;
    step.action = instruction->action;
    step.state += instruction->state;
    step.pool += instruction->pool;
    return step;
}

static inline Step as_model_step(Step step) {
    return !MODEL_HAS_TRANSITIONS && step.action.traits & TRAITS_OF_PROCESSES ? next_of_process(step) : step;
}

static inline StepResult take_step(Step step) {
    if (MODEL_HAS_TRANSITIONS)
        return model_step(step);
    Action action = step.action;
    if (action.traits & TRAIT_PROBE)
        return take_transition(step);
    if (action.traits & TRAIT_SEQUENCE_CRASH && step.state[action.f] < action.b)
        return STEP_REFUSED;
    StepResult result = model_step(as_model_step(step));
    if (action.traits & TRAIT_SEQUENCE && result == STEP_DONE && ++step.state[action.f] < action.b)
        return STEP_NEXT;
    return result;
}

static inline Word count_choices(Step step) {
    return step.action.traits & TRAIT_PROBE ? 1 : MODEL_CHOICES(as_model_step(step));
}

static inline bool only_reads(Step step) { return as_model_step(step).action.traits & TRAIT_READ_ONLY; }

static inline bool substep_only_observes(Step step) {
    return !(step.action.traits & TRAIT_PROBE) && MODEL_GLANCES(as_model_step(step));
}

static inline bool overwrite_hides_action(Step step, Action other) {
    return !is_models_own(step.action) || MODEL_HIDES(step, other);
}
