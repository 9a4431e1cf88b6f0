/* Eager reads: a step that only looks at the state is taken as soon as it is possible, in place, and never as
 * a move of its own.
 *
 * No valid order is lost, because such a step changes nothing that other operations see and leaves less owed.
 * The configuration after it therefore dominates the one before. */

/* Whether the next step of the operation in a slot is one to take eagerly. Under SWEEP_ATOMIC a substep that
 * only observes may not begin an operation, since that would keep all others waiting for the rest of it. */
static inline bool next_step_is_eager(const Search *s, global Configuration *c, Step step, Word slot) {
    if (s->flags & SWEEP_NO_EAGER || !has(s->sets->may_be_eager, slot))
        return false;
    if (c->mid_operation)
        return c->mid_operation == slot + 1 && substep_only_observes(step);
    return only_reads(step) || (!(s->flags & SWEEP_ATOMIC) && substep_only_observes(step));
}

static inline void take_eager_steps_of_slot(Search *s, global Configuration *c, Word slot) {
    Step step = step_of(s, c, s->slots[slot].action, slot);
    StepResult result = STEP_MORE;
    while (result != STEP_DONE && next_step_is_eager(s, c, step, slot) &&
           (result = take_step(step)) != STEP_REFUSED)
        record_slot_step(s, c, slot, step, result);
    s->work++;
}

/* Asks the model about each owed operation in turn. */
static void take_eager_model_steps(Search *s, global Configuration *c) {
    if (c->mid_operation)
        take_eager_steps_of_slot(s, c, c->mid_operation - 1);
    Slots slots = both(c->owed, s->sets->may_be_eager);
    for (Word slot = take_first(&slots); slot != NONE && !c->mid_operation; slot = take_first(&slots))
        take_eager_steps_of_slot(s, c, slot);
}

/* The index of transitions by state gives all the reads that match at once. */
static inline void take_eager_transitions(const Search *s, global Configuration *c) {
    if (s->flags & SWEEP_NO_EAGER)
        return;
    Slots matched = both(both(c->owed, s->sets->reads), transitions_accepting(s, *state_of(s, c)));
    append_trail_steps(s, c, matched, STEP_DONE);
    c->owed = without(c->owed, matched);
}

/* Every configuration goes through this before it joins the frontier. */
static inline void take_eager_steps(Search *s, global Configuration *c) {
    if (MODEL_HAS_TRANSITIONS)
        take_eager_transitions(s, c);
    else
        take_eager_model_steps(s, c);
}

/* If a member's next step in a slot is an eager one, it has been tried and refused, and is no move. Reads
 * among transitions are never offered as moves, so they need no test. */
static inline bool was_refused_eagerly(const Search *s, global Configuration *c, Step step, Word slot) {
    return !MODEL_HAS_TRANSITIONS && next_step_is_eager(s, c, step, slot);
}
