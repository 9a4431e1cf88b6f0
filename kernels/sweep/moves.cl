/* The two ways in which a configuration enters the frontier: it is admitted from the last return, or it is
 * the successor of a member by one move. A move is one step of an open or a crashed operation. The files in
 * rules/ say which moves can be left out, and what else happens along with a move. */

/* A survivor's slot for the returning operation is about to be reused, so it is left neither owed nor
 * spent. */
static inline void mark_as_survivor(const Search *s, global Configuration *c) {
    KERNEL_ASSERT(!has(c->owed, s->sweep->progress.returning));
    c->survives = true;
    c->spent = without(c->spent, only(s->sweep->progress.returning));
}

/* ---- Expanding ---- */

/* Offers a successor. It survives if the returning operation has taken effect, by its move or by an eager
 * step. One that has only been hidden does not count yet: see admit_survivor. `trail` is from before the
 * move. */
static inline void offer_successor(Search *s, global Configuration *c, bool took_returning, Word trail) {
    Word returning = s->sweep->progress.returning;
    take_eager_steps(s, c);
    if (took_returning || has(either(c->spent, without(s->sets->reads, c->owed)), returning))
        mark_as_survivor(s, c);
    if (!offer_to_frontier(s, c))
        rewind_trail(s, trail);
}

static inline bool slot_move_is_pruned(const Search *s, global Configuration *c, Step step, Word slot) {
    return was_refused_eagerly(s, c, step, slot) || yields_to_twin(s, c, slot) ||
           dooms_another(s, c, step, slot) ||
           (slot_step_can_wait(s, c, slot) && !is_wanted(s, c, step, slot));
}

/* Offers the successors by the next step of an open operation. */
static inline void try_slot(Search *s, global Configuration *parent, Word slot) {
    Action action = s->slots[slot].action;
    Step before = step_of(s, parent, action, slot);
    if (slot_move_is_pruned(s, parent, before, slot))
        return;
    for (Word choice = 0, choices = count_choices(before); choice < choices; choice++) {
        global Configuration *c = draft_configuration(s);
        if (!c)
            return;
        copy_configuration(s, c, parent);
        Step step = step_of(s, c, action, slot);
        step.choice = choice;
        StepResult result = take_step(step);
        if (result == STEP_REFUSED)
            continue;
        Word trail = trail_mark(s);
        hide_overwritten_slots(s, c, step, slot);
        record_slot_step(s, c, slot, step, result);
        offer_successor(s, c, slot == s->sweep->progress.returning && result == STEP_DONE, trail);
    }
}

/* Whether the class has a member to spend. A transition that the state refuses is caught here, before
 * anything is copied for it. */
static inline bool class_move_is_possible(const Search *s, global Configuration *c, Action action,
                                          Word class_index) {
    if (MODEL_HAS_TRANSITIONS && action.a != NONE && action.a != *state_of(s, c))
        return false;
    CountField field = s->fields[class_index];
    return packed_count_of(counts_of(c)[field.word], field) < s->classes[class_index].members ||
           !class_is_counted(s->counted[field.word], field);
}

static inline bool class_move_is_pruned(const Search *s, global Configuration *c, Step step,
                                        Word class_index) {
    return class_yields_to_twin(s, c, class_index) || dooms_another(s, c, step, NONE) ||
           !is_wanted(s, c, step, NONE);
}

/* Offers the successors by one crashed operation of a class. */
static inline void try_class(Search *s, global Configuration *parent, Word class_index) {
    Action action = s->actions[class_index];
    Step before = step_of(s, parent, action, 0);
    if (!class_move_is_possible(s, parent, action, class_index) ||
        class_move_is_pruned(s, parent, before, class_index))
        return;
    for (Word choice = 0, choices = count_choices(before); choice < choices; choice++) {
        global Configuration *c = draft_configuration(s);
        if (!c)
            return;
        copy_configuration(s, c, parent);
        Step step = step_of(s, c, action, 0);
        step.choice = choice;
        if (take_step(step) == STEP_REFUSED)
            continue;
        CountField field = s->fields[class_index];
        global Word *counts = &counts_of(c)[field.word];
        *counts = packed_counts_after_spending(*counts, field, s->classes[class_index].members);
        c->crashed++;
        Word trail = trail_mark(s);
        hide_overwritten_slots(s, c, step, NONE);
        append_trail_step(s, c, class_index | TRAIL_CLASS, choice, STEP_DONE);
        offer_successor(s, c, false, trail);
    }
}

/* The open operations that may move next. Reads are among them only if they are not taken eagerly. */
static inline Slots movable_slots_of(const Search *s, global Configuration *c) {
    if (c->mid_operation)
        return only(c->mid_operation - 1);
    Slots slots = unspent_updates_of(s, c);
    if (s->flags & SWEEP_NO_EAGER)
        slots = either(slots, c->owed);
    if (MODEL_HAS_TRANSITIONS)
        slots = both(slots, either(s->sets->unconditional, transitions_accepting(s, *state_of(s, c))));
    return slots;
}

/* Tries the moves from a member of the frontier. They are dealt out in turn into `parts` parts, which is a
 * power of two, and this tries one part. A survivor is not expanded: whatever it could do can wait for the
 * next return. */
static void expand_frontier_member(Search *s, Word index, Word part, Word parts) {
    global const Sweep *sweep = s->sweep;
    global Configuration *parent = frontier_member(s, index);
    if (parent->survives || parent->crashed > sweep->crashed.limit || member_is_removed(s, parent))
        return;
    Word move = 0;
    Slots slots = movable_slots_of(s, parent);
    for (Word slot = take_first(&slots); slot != NONE; slot = take_first(&slots))
        if ((move++ & (parts - 1)) == part)
            try_slot(s, parent, slot);
    if (!parent->mid_operation && parent->crashed < sweep->crashed.limit) {
        KERNEL_ASSERT(sweep->progress.useful_position == sweep->progress.position);
        for (Word i = 0; i < sweep->progress.useful_classes; i++)
            if ((move++ & (parts - 1)) == part)
                try_class(s, parent, s->classes[i].useful);
    }
    s->work += move;
}

/* ---- Admitting ---- */

/* Under SWEEP_ANY_START there is one for each state, and `index` says which. */
static inline void write_start_configuration(const Search *s, global Configuration *c, Word index) {
    Configuration empty = {no_slots(), no_slots(), false, 0, 0, NONE, 0, 0, 0, false};
    *c = empty;
    for (Word i = 0; i < s->count_words + s->exact_words; i++)
        counts_of(c)[i] = 0;
    for (Word i = 0; i < s->state_words; i++)
        state_of(s, c)[i] = s->flags & SWEEP_ANY_START ? index : s->start[i];
}

/* Brings a survivor of the last return up to date with the events since. */
static inline void update_admitted_configuration(const Search *s, global Configuration *c) {
    c->survives = false;
    c->owed = either(c->owed, s->sets->newly_owed);
    for (Word i = 0; i < s->count_words; i++)
        counts_of(c)[i] &= s->retained[i];
}

/* Carries a survivor of the last return over to this one, or at the first return a start configuration.
 *
 * If it does not owe the returning operation, it survives this return too. That operation may be unspent all
 * the same, because it is optional or was hidden. Then this is the last chance to take it, so a second copy
 * is admitted, to be expanded. */
static void admit_survivor(Search *s, Word index) {
    global const SweepProgress *progress = &s->sweep->progress;
    global Configuration *survivor = in_half(s, !s->sweep->frontier.half_index, progress->seeded ? index : 0);
    if (progress->seeded && !is_live_survivor(survivor))
        return;
    for (bool is_first_copy = true, needs_copy = true; needs_copy; is_first_copy = false) {
        global Configuration *c = draft_configuration(s);
        if (!c)
            return;
        if (progress->seeded)
            copy_configuration(s, c, survivor);
        else
            write_start_configuration(s, c, index);
        update_admitted_configuration(s, c);
        Word trail = trail_mark(s);
        take_eager_steps(s, c);
        bool survives = is_first_copy && !has(c->owed, progress->returning);
        needs_copy = survives && !has(either(c->spent, s->sets->reads), progress->returning);
        if (survives)
            mark_as_survivor(s, c);
        if (!offer_to_frontier(s, c))
            rewind_trail(s, trail);
    }
}
