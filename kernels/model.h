/* What a model sees. A model is one file that defines
 *
 *     static StepResult model_step(Step step)
 *
 * which takes the action's next step, changing the state and the progress in place. A step that is refused
 * may leave anything in them, since the search gave it a copy. The exceptions are read-only actions and steps
 * for which MODEL_GLANCES holds: those run on the original, and must change nothing when they refuse.
 * hooks.cl lists what else a model can say about itself. */

typedef struct {
    Action action;
    global Word *state;
    global Word *progress;    /* this operation's own; zero before its first step */
    global const Word *pool;  /* the object's parameters, and operands of variable length */
    Word choice;              /* which successor, of MODEL_CHOICES(step) */
    global ModelFault *fault; /* only for the guards of a user's model */
} Step;

static inline StepResult done_if(bool possible) { return possible ? STEP_DONE : STEP_REFUSED; }

/* The step of a transition, which layout.h defines among the traits. */
static inline StepResult take_transition(Step step) {
    Action action = step.action;
    if (action.traits & TRAIT_NEGATED)
        return done_if(step.state[0] != action.a);
    if (action.a != NONE && step.state[0] != action.a)
        return STEP_REFUSED;
    step.state[0] = action.b;
    return STEP_DONE;
}
