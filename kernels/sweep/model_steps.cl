/* The model's steps on a configuration: what the model is given, and what a step means for the slots. */

/* A crashed operation has no progress, and passes slot 0. */
static inline Step step_of(const Search *s, global Configuration *c, Action action, Word slot) {
    Step step = {action, state_of(s, c),  state_of(s, c) + s->state_words + slot * s->progress_words, s->pool,
                 0,      &s->sweep->fault};
    return step;
}

/* The open operations that could still change a configuration's state. */
static inline Slots unspent_updates_of(const Search *s, global Configuration *c) {
    return without(without(s->sets->open, s->sets->reads), c->spent);
}

/* The open transitions, other than unconditional ones, that are possible in a state: the plain ones that test
 * for it, and the negated ones that test for another. */
static inline Slots transitions_accepting(const Search *s, Word state) {
    Slots testing = state_entry_of(s, state)->tested_by, negated = s->sets->negated;
    return either(without(testing, negated), without(negated, testing));
}

/* Updates a configuration after the operation in a slot has taken a step in it. */
static inline void record_slot_step(const Search *s, global Configuration *c, Word slot, Step step,
                                    StepResult result) {
    KERNEL_ASSERT(has(s->sets->open, slot) && !has(c->spent, slot));
    KERNEL_ASSERT(!c->mid_operation || c->mid_operation == slot + 1);
    append_trail_step(s, c, s->slots[slot].event, step.choice, result);
    if (s->flags & SWEEP_ATOMIC)
        c->mid_operation = result == STEP_MORE ? slot + 1 : 0;
    if (result == STEP_MORE)
        return;
    for (Word i = 0; i < s->progress_words; i++)
        step.progress[i] = 0;
    if (result == STEP_NEXT)
        return;
    c->owed = without(c->owed, only(slot));
    if (!(step.action.traits & TRAIT_READ_ONLY || s->flags & SWEEP_REUSE_LIVE))
        c->spent = either(c->spent, only(slot));
}
