/* Turns an interval-sequential specification into substeps (Hackett et al., "Substep Linearizability",
 * Theorem 9): an operation's first step puts its invocation in the set I of an interval, and its last puts
 * its response in the set R of that interval or a later one.
 *
 * A specification sees each interval element by element, in its own words of the state, and defines:
 *
 *     interval_invoke(step)    false if I cannot gain this invocation; SPECIFICATION_CHOICES ways to try
 *     interval_respond(step)   false if R cannot gain this response
 *     interval_end(step)       false if (I, R) is no transition; else prepares for the next
 *     interval_note(step)      under SPECIFICATION_NOTES: a choice that the relation makes for a pending
 *                              operation, between its invocation and its response
 *
 * With SET_SEQUENTIAL, R must answer exactly I, which makes it a set-sequential specification (A.1).
 * A crashed operation is one step: it is absent, or invoked and taken to be answered with any result. */

enum { INTERVAL_STAGE, INTERVAL_UNANSWERED, INTERVAL_WORDS };
enum { BEFORE_FIRST, INVOKING, RESPONDING };
enum { NOT_INVOKED, INVOKED, NOTED };

static inline Step for_specification(Step step) {
    step.state += INTERVAL_WORDS;
    step.choice /= 2;
    return step;
}

/* An odd choice ends the current interval although its R is empty. */
static inline StepResult add_invocation(Step step, bool crashed) {
    Word stage = step.state[INTERVAL_STAGE];
    bool fresh = step.choice % 2;
    if (fresh && stage != INVOKING)
        return STEP_REFUSED;
    if ((fresh || stage == RESPONDING) &&
        (step.state[INTERVAL_UNANSWERED] || !interval_end(for_specification(step))))
        return STEP_REFUSED;
    if (!interval_invoke(for_specification(step)))
        return STEP_REFUSED;
    step.state[INTERVAL_STAGE] = INVOKING;
    if (crashed)
        return STEP_DONE;
#ifdef SET_SEQUENTIAL
    step.state[INTERVAL_UNANSWERED]++;
#endif
    step.progress[0] = INVOKED;
    return STEP_MORE;
}

static inline StepResult model_step(Step step) {
    bool crashed = !(step.action.traits & TRAIT_SUBSTEPS);
    if (crashed || step.progress[0] == NOT_INVOKED)
        return add_invocation(step, crashed);
#ifdef SPECIFICATION_NOTES
    if (step.progress[0] == INVOKED) {
        step.progress[0] = NOTED;
        return step.state[INTERVAL_STAGE] == INVOKING && interval_note(for_specification(step))
                   ? STEP_MORE
                   : STEP_REFUSED;
    }
#endif
#ifdef SET_SEQUENTIAL
    step.state[INTERVAL_UNANSWERED]--;
#endif
    step.state[INTERVAL_STAGE] = RESPONDING;
    return done_if(interval_respond(for_specification(step)));
}

#define MODEL_CHOICES(step)                                                                                  \
    ((step).action.traits & TRAIT_SUBSTEPS && (step).progress[0] ? 1U : 2U * SPECIFICATION_CHOICES)
