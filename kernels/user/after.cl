/* What follows a user's model: the model_step and the MODEL_CHOICES that the search calls. They run the
 * model's own under a Guard, and report its first fault to the host. From then on every step is refused. */

#define MODEL_FAULTS
#define MODEL_CHOICES(step) guarded_choices(step)

static inline Word guarded_state_words(Step step) {
    return LINSWEEP_STATE_WORDS ? LINSWEEP_STATE_WORDS : step.pool[POOL_STATE_WORDS];
}

static inline bool guarded_as_read(Step step) {
    return step.action.traits & TRAIT_READ_ONLY || step.action.f & ACTION_AUDITS;
}

static inline bool guard_has_reported(Step step) { return *(volatile global Word *)&step.fault->cause; }

/* Returns the step as the model sees it. */
static inline Step guard_open(Guard *guard, Step step, bool may_write) {
    *guard = (Guard){step.state, step.progress,      step.pool, guarded_state_words(step),
                     may_write,  LINSWEEP_MOST_TURNS};
    step.action.f &= ACTION_FUNCTION_MASK;
    step.progress = step.state + PROGRESS_DISTANCE / sizeof(Word);
    return step;
}

static inline void guard_report(const Guard *guard, Step step) {
    global ModelFault *fault = step.fault;
    if (atomic_cmpxchg(&fault->cause, FAULT_NONE, guard->cause) != FAULT_NONE)
        return;
    fault->site = guard->site;
    fault->detail_low = (Word)guard->detail;
    fault->detail_high = (Word)((ulong)guard->detail >> 32);
    fault->f = step.action.f;
    fault->input = operand_header(step, step.action.a)->handle;
    fault->output = crashed(step) ? NONE : operand_header(step, step.action.b)->handle;
    fault->key = step.pool[POOL_KEY];
}

/* The search takes a step to be short. Launches of long ones would outlast --timeout, or a GPU's watchdog. */
static inline void guard_close(const Guard *guard, Step step) {
    enum { MANY_TURNS = 1 << 12, TURNS_PER_WORK = 8 };
    Word turns = LINSWEEP_MOST_TURNS - guard->turns_left;
    if (guard->cause)
        guard_report(guard, step);
    else if (turns > MANY_TURNS)
        atomic_add(&step.fault->work, turns / TURNS_PER_WORK);
}

/* For the model's macros. Other work-items may be reading the state meanwhile, so they may not write it.
 * False after a fault. */
static inline bool guard_close_macro(Guard *guard, Step step) {
    guard->cause = guard->cause == FAULT_WRITES_IN_READ ? FAULT_WRITES_IN_COUNT : guard->cause;
    guard_close(guard, step);
    return !guard->cause;
}

#if LINSWEEP_TELLS_LATENESS
/* An operation that is too late in a state is too late after any step from there. */
static inline bool guarded_is_too_late(Step step, Action action) {
    Guard guard;
    step.action = action;
    if (action.f == ACTION_START || action.f & ACTION_AUDITS || crashed(step) || guard_has_reported(step))
        return false;
    bool is_late = linsweep_own_linsweep_is_too_late(&guard, guard_open(&guard, step, false));
    return guard_close_macro(&guard, step) && is_late;
}

#define MODEL_IS_TOO_LATE(step) guarded_is_too_late(step, (step).action)
#define MODEL_DOOMS(step, other) ((step).action.f != ACTION_START && guarded_is_too_late(step, other))
#endif

static inline Word guarded_own_choices(Step step) {
    Guard guard;
    Word choices = linsweep_own_linsweep_choices(&guard, guard_open(&guard, step, false));
    if (choices > MOST_CHOICES)
        guard_fail(&guard, FAULT_CHOICES, 0, choices);
    return guard_close_macro(&guard, step) ? choices : 0;
}

/* All choices of a read leave the same state, so model_step tries them as one. */
static inline Word guarded_choices(Step step) {
    if (step.action.f == ACTION_START)
        return step.action.b;
    return !LINSWEEP_HAS_CHOICES || guarded_as_read(step) ? 1
           : guard_has_reported(step)                     ? 0
                                                          : guarded_own_choices(step);
}

static inline StepResult guarded_start(Step step) {
    global const Word *state = step.pool + step.pool[step.action.a + step.choice];
    for (Word i = 0; i < guarded_state_words(step); i++)
        step.state[i] = i < state[0] ? state[1 + i] : 0;
    return STEP_DONE;
}

/* ---- A read that writes. That is no fault if the state ends as it was, or if the read is refused and what
 * it wrote can be undone. ---- */

static inline ulong guarded_digest(Step step) {
    ulong digest = 0;
    for (Word i = 0; i < guarded_state_words(step); i++) {
        digest = (digest ^ step.state[i]) * 0x9e3779b97f4a7c15UL;
        digest ^= digest >> 32;
    }
    return digest;
}

static inline void guarded_save_state(Step step) {
    for (Word i = 0, words = guarded_state_words(step); step.action.f & ACTION_MAY_UNDO && i < words; i++)
        step.state[words + i] = step.state[i];
}

static inline void guarded_restore_state(Step step) {
    for (Word i = 0, words = guarded_state_words(step); step.action.f & ACTION_MAY_UNDO && i < words; i++) {
        step.state[i] = step.state[words + i];
        step.state[words + i] = 0;
    }
}

static inline void guarded_clear_progress(Step step) {
    for (Word i = 0; i != LINSWEEP_PROGRESS_WORDS; i++)
        step.progress[i] = 0;
}

/* ---- The step ---- */

/* A read is first taken with writing forbidden, which costs nothing. If it tries to write, it is taken again
 * and judged by what it leaves. One loop does both, so that the model is compiled once. */
static inline StepResult guarded_choice(Step step) {
    bool reads = guarded_as_read(step), is_second_try = false;
    Guard guard;
    StepResult result;
    Word write_site = 0;
    ulong digest = 0;
    for (;; is_second_try = true) {
        result = linsweep_own_model_step(&guard, guard_open(&guard, step, !reads || is_second_try));
        if (guard.cause != FAULT_WRITES_IN_READ)
            break;
        write_site = guard.site;
        digest = guarded_digest(step);
        guarded_save_state(step);
    }
    if (is_second_try) {
        if (guarded_digest(step) != digest && !(result == STEP_REFUSED && step.action.f & ACTION_MAY_UNDO))
            guard_fail(&guard, FAULT_WRITES_IN_READ, write_site, 0);
        guarded_restore_state(step);
        guarded_clear_progress(step);
    }
    if ((Word)result > STEP_DONE || (result == STEP_MORE && !LINSWEEP_TAKES_SUBSTEPS))
        guard_fail(&guard, FAULT_BAD_RESULT, 0, (int)result);
    if (result == STEP_MORE && reads)
        guard_fail(&guard, FAULT_SUBSTEP_IN_READ, 0, 0);
    guard_close(&guard, step);
    return guard.cause ? STEP_REFUSED : result;
}

/* An audit has no progress of its own, and is lent that of another operation in a state that is not kept. */
static StepResult model_step(Step step) {
    if (step.action.f == ACTION_START)
        return guarded_start(step);
    bool audits = step.action.f & ACTION_AUDITS;
    if (audits)
        guarded_clear_progress(step);
    Word end = step.choice + 1;
    if (LINSWEEP_HAS_CHOICES && guarded_as_read(step)) {
        step.choice = 0;
        end = guard_has_reported(step) ? 0 : guarded_own_choices(step);
    }
    for (; step.choice < end && !guard_has_reported(step); step.choice++) {
        StepResult result = guarded_choice(step);
        if (result != STEP_REFUSED && !audits)
            return result;
    }
    return STEP_REFUSED;
}

#undef input
#undef output
#undef count_of
