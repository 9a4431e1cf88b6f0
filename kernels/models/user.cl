/* What a user's model has besides model.h: its operation's input and output, as words. */

#define NIL WORD_NIL
#define FALSE WORD_FALSE
#define TRUE WORD_TRUE

static inline bool crashed(Step step) { return step.action.b == NONE; }
static inline Word input_count(Step step) { return step.pool[step.action.a]; }
static inline Word output_count(Step step) { return crashed(step) ? 0 : step.pool[step.action.b]; }

/* NIL past the end. */
static inline Word input(Step step, Word i) {
    return i < input_count(step) ? step.pool[step.action.a + 1 + i] : NIL;
}

static inline Word output(Step step, Word i) {
    return i < output_count(step) ? step.pool[step.action.b + 1 + i] : NIL;
}

/* Whether the operation may have returned this word: a crashed one's result matches anything. */
static inline bool returned(Step step, Word i, Word word) { return crashed(step) || output(step, i) == word; }

/* The search tries only the first choice of a read. All leave the same state, so for a model with choices it
 * calls this in place of model_step. It is a macro because MODEL_CHOICES is not defined yet. */
#define LINSWEEP_DEFINE_CHOOSING_STEP                                                                        \
    static inline StepResult linsweep_choosing_step(Step step) {                                             \
        if (!(step.action.traits & TRAIT_READ_ONLY))                                                         \
            return model_step(step);                                                                         \
        step.choice = 0;                                                                                     \
        for (Word choices = MODEL_CHOICES(step); step.choice < choices; step.choice++)                       \
            if (model_step(step) != STEP_REFUSED)                                                            \
                return STEP_DONE;                                                                            \
        return STEP_REFUSED;                                                                                 \
    }

/* The start of a counterexample leaves one of `b` states, whose offsets are at pool offset `a`. */
static inline StepResult linsweep_start(Step step) {
    global const Word *state = step.pool + step.pool[step.action.a + step.choice];
    for (Word i = 0; i < LINSWEEP_STATE_WORDS; i++)
        step.state[i] = i < state[0] ? state[1 + i] : 0;
    return STEP_DONE;
}

#define LINSWEEP_DEFINE_START                                                                                \
    static inline Word linsweep_choices(Step step) {                                                         \
        return step.action.f == LINSWEEP_START ? step.action.b : MODEL_CHOICES(step);                        \
    }                                                                                                        \
    static inline StepResult linsweep_step(Step step) {                                                      \
        return step.action.f == LINSWEEP_START ? linsweep_start(step) : model_step(step);                    \
    }

#if LINSWEEP_IS_GUARDED
/* For a model with read-only-if, the search calls linsweep_guarded_step in place of model_step. The pool's
 * first word says whether this object is guarded.
 *
 * The search takes a read in place, but a put may well write first and then refuse. So a read runs on a copy,
 * which lies after the state and is otherwise zero. */
static StepResult model_step(Step step);

/* STEP_MORE if the read was taken, but changed the copy or has more to do. */
static inline StepResult linsweep_read_a_copy(Step step) {
    global Word *state = step.state, *copy = state + LINSWEEP_STATE_WORDS;
    for (Word i = 0; i < LINSWEEP_STATE_WORDS; i++)
        copy[i] = state[i];
    step.state = copy;
    StepResult result = model_step(step);
    for (Word i = 0; i < LINSWEEP_STATE_WORDS; i++) {
        result = result == STEP_DONE && copy[i] != state[i] ? STEP_MORE : result;
        copy[i] = 0;
    }
    for (Word i = 0; i != LINSWEEP_PROGRESS_WORDS; i++)
        step.progress[i] = 0;
    return result;
}

/* An auditor's action has `b` reads at pool offset `a`, and is possible if one of them breaks its
 * declaration. It then marks the copy, after which every operation is possible. */
static inline StepResult linsweep_audit(Step step) {
    global const Action *reads = (global const Action *)(step.pool + step.action.a);
    for (Word i = 0; i != LINSWEEP_PROGRESS_WORDS; i++)
        step.progress[i] = 0;
    for (Word i = 0, count = step.action.b; i < count; i++) {
        step.action = reads[i];
        if (linsweep_read_a_copy(step) == STEP_MORE) {
            step.state[LINSWEEP_STATE_WORDS] = true;
            return STEP_DONE;
        }
    }
    return STEP_REFUSED;
}

static inline StepResult linsweep_guarded_step(Step step) {
    bool guarded = step.pool[0], audits = step.action.f == NONE;
    if (guarded && step.state[LINSWEEP_STATE_WORDS])
        return done_if(!audits);
    if (guarded && step.action.traits & TRAIT_READ_ONLY)
        return done_if(linsweep_read_a_copy(step) == STEP_DONE);
    return audits ? linsweep_audit(step) : model_step(step);
}
#endif
