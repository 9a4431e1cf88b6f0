/* The successors of one configuration, and the rules that leave most of them out. docs/algorithm.md argues
 * for each rule. */

/* Books a step that the operation in a slot has just taken. */
static inline void book_step(const Search *s, global Configuration *c, Word slot, Step step,
                             StepResult result) {
    leave_footprint(s, c, s->slots[slot].event, step.choice, result);
    if (s->flags & SWEEP_ATOMIC)
        c->holder = result == STEP_MORE ? slot + 1 : 0;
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

#ifdef MODEL_TRANSITIONS

/* Eager reads: a read stops being owed as soon as the state matches. */
static inline void settle(Search *s, global Configuration *c) {
    if (s->flags & SWEEP_NO_EAGER)
        return;
    Slots matched = both(both(c->owed, s->table->reads), accepting(s, *state_of(s, c)));
    leave_footprints(s, c, matched, STEP_DONE);
    c->owed = without(c->owed, matched);
}

static inline Slots hidden_by(const Search *s, Step step, Word slot) {
    (void)slot;
    return step.action.traits & TRAIT_OVERWRITE ? s->table->hideable : no_slots();
}

/* Whether something that can still take effect needs the state that this step leads to. */
static inline bool is_wanted(const Search *s, global Configuration *c, Step step, Word slot) {
    (void)slot;
    Slots waiting = either(c->owed, without(without(s->table->open, s->table->reads), c->spent));
    return overlap(accepting(s, step.action.b), waiting) ||
           s->states[step.action.b].leads == s->sweep->position;
}

#else

static inline bool is_eager(const Search *s, global Configuration *c, Step step, Word slot) {
    if (s->flags & SWEEP_NO_EAGER || !has(s->table->watchful, slot))
        return false;
    if (c->holder)
        return c->holder == slot + 1 && glances(step);
    return only_reads(step) || (!(s->flags & SWEEP_ATOMIC) && glances(step));
}

static inline void settle_slot(Search *s, global Configuration *c, Word slot) {
    Step step = step_of(s, c, s->slots[slot].action, slot);
    StepResult result = STEP_MORE;
    while (result != STEP_DONE && is_eager(s, c, step, slot) && (result = take_step(step)) != STEP_REFUSED)
        book_step(s, c, slot, step, result);
    s->work++;
}

/* Eager reads: a step that only looks is taken as soon as it is possible. */
static void settle(Search *s, global Configuration *c) {
    if (c->holder)
        settle_slot(s, c, c->holder - 1);
    Slots watching = both(c->owed, s->table->watchful);
    for (Word slot = take_first(&watching); slot != NONE && !c->holder; slot = take_first(&watching))
        settle_slot(s, c, slot);
}

/* A class has no slot, and so no table of what it hides. */
static inline Slots hidden_by(const Search *s, Step step, Word slot) {
    Slots hidden = no_slots(), others = both(s->table->open, s->table->hideable);
    if (!(step.action.traits & TRAIT_OVERWRITE))
        return hidden;
    if (slot != NONE)
        return both(s->slots[slot].hides, others);
    for (Word i = take_first(&others); i != NONE; i = take_first(&others))
        if (hides(step, s->slots[i].action))
            hidden = either(hidden, only(i));
    return hidden;
}

static inline bool is_wanted(const Search *s, global Configuration *c, Step step, Word slot) {
#ifdef MODEL_SERVES
    if (is_models_own(step.action)) {
        Slots others = either(c->owed, only(s->sweep->returning));
        for (Word i = take_first(&others); i != NONE; i = take_first(&others))
            if (i != slot && MODEL_SERVES(step, s->slots[i].action))
                return true;
        return false;
    }
#endif
    (void)s, (void)c, (void)step, (void)slot;
    return true;
}

#endif

static inline bool dooms_another(const Search *s, global Configuration *c, Step step, Word slot) {
#ifdef MODEL_DOOMS
    Slots others = without(c->owed, s->table->hideable);
    if (is_models_own(step.action) && !(s->flags & SWEEP_NO_WANTED))
        for (Word i = take_first(&others); i != NONE; i = take_first(&others))
            if (i != slot && MODEL_DOOMS(step, s->slots[i].action))
                return true;
#endif
    (void)s, (void)c, (void)step, (void)slot;
    return false;
}

/* Hiding: the open operations that an overwrite wipes out may have run just before it, unseen. They are no
 * longer owed, but stay unspent, since they may instead run later. */
static inline void hide(const Search *s, global Configuration *c, Step step, Word slot) {
    Slots hidden = both(c->owed, hidden_by(s, step, slot));
    if (slot != NONE)
        hidden = without(hidden, only(slot));
    leave_footprints(s, c, hidden, STEP_REFUSED);
    c->owed = without(c->owed, hidden);
}

static inline void finish(const Search *s, global Configuration *c) {
    c->finished = true;
    c->spent = without(c->spent, only(s->sweep->returning));
}

/* Offers a successor, which is finished if the returning operation has now taken effect. */
static inline void offer_successor(Search *s, global Configuration *c, bool took_returning, Word trail) {
    Word returning = s->sweep->returning;
    settle(s, c);
    if (took_returning || has(either(c->spent, without(s->table->reads, c->owed)), returning))
        finish(s, c);
    if (!offer(s, c))
        rewind_trail(s, trail);
}

/* Twins: of two operations with the same action, spend the one that returns first. If that one is no longer
 * owed and this one is, they are not interchangeable, unless taking either hides the other. */
static inline bool yields_to_twin(const Search *s, global Configuration *c, Word slot) {
    Slots twins = without(both(s->slots[slot].twins, s->table->open), c->spent);
    bool hides_twin = s->slots[slot].action.traits & TRAIT_OVERWRITE && has(s->table->hideable, slot);
    return hides_twin || !has(c->owed, slot) ? !is_empty(twins) : overlap(twins, c->owed);
}

static inline void try_slot(Search *s, global Configuration *parent, Word slot) {
    Action action = s->slots[slot].action;
    Step before = step_of(s, parent, action, slot);
    bool returning = slot == s->sweep->returning;
    bool can_wait = !returning && (!has(parent->owed, slot) || has(s->table->hideable, slot));
#ifndef MODEL_TRANSITIONS
    if (is_eager(s, parent, before, slot))
        return; /* It was refused when the parent settled. */
#endif
    if (yields_to_twin(s, parent, slot) || dooms_another(s, parent, before, slot) ||
        (can_wait && !(s->flags & SWEEP_NO_WANTED) && !is_wanted(s, parent, before, slot)))
        return;
    for (Word choice = 0, choices = count_choices(before); choice < choices; choice++) {
        global Configuration *c = draft(s);
        if (!c)
            return;
        copy_configuration(s, c, parent);
        Step step = step_of(s, c, action, slot);
        step.choice = choice;
        StepResult result = take_step(step);
        if (result == STEP_REFUSED)
            continue;
        Word trail = trail_mark(s);
        hide(s, c, step, slot);
        book_step(s, c, slot, step, result);
        offer_successor(s, c, returning && result == STEP_DONE, trail);
    }
}

static inline void try_class(Search *s, global Configuration *parent, Word class_index) {
    Action action = s->actions[class_index];
    Step before = step_of(s, parent, action, 0);
#ifdef MODEL_TRANSITIONS
    if (action.a != NONE && action.a != *before.state)
        return;
#endif
    CountField field = s->fields[class_index];
    bool exhausted =
        (counts_of(parent)[field.word] >> field.shift & field.mask) == s->classes[class_index].members;
    if ((exhausted && s->counted[field.word] >> field.shift & 1) ||
        !is_empty(without(s->classes[class_index].twins, parent->spent)) ||
        dooms_another(s, parent, before, NONE) ||
        (!(s->flags & SWEEP_NO_WANTED) && !is_wanted(s, parent, before, NONE)))
        return;
    for (Word choice = 0, choices = count_choices(before); choice < choices; choice++) {
        global Configuration *c = draft(s);
        if (!c)
            return;
        copy_configuration(s, c, parent);
        Step step = step_of(s, c, action, 0);
        step.choice = choice;
        if (take_step(step) == STEP_REFUSED)
            continue;
        if (exhausted)
            counts_of(c)[field.word] |= (field.mask + 1) << field.shift;
        else
            counts_of(c)[field.word] += 1U << field.shift;
        c->crashed++;
        Word trail = trail_mark(s);
        hide(s, c, step, NONE);
        leave_footprint(s, c, class_index | TRAIL_CLASS, choice, STEP_DONE);
        offer_successor(s, c, false, trail);
    }
}

static inline Slots movable(const Search *s, global Configuration *c) {
    global const Table *table = s->table;
    if (c->holder)
        return only(c->holder - 1);
    Slots slots = without(without(table->open, table->reads), c->spent);
    if (s->flags & SWEEP_NO_EAGER)
        slots = either(slots, c->owed);
#ifdef MODEL_TRANSITIONS
    slots = both(slots, either(table->unconditional, accepting(s, *state_of(s, c))));
#endif
    return slots;
}

/* Tries every move from a configuration, or this work-item's part of them. `parts` is a power of two. */
static void expand(Search *s, Word index, Word part, Word parts) {
    global Sweep *sweep = s->sweep;
    global Configuration *parent = at(s, index);
    if (parent->finished || parent->crashed > sweep->crashed_limit || member_is_gone(s, parent))
        return;
    Word turn = 0;
    Slots slots = movable(s, parent);
    for (Word slot = take_first(&slots); slot != NONE; slot = take_first(&slots))
        if ((turn++ & (parts - 1)) == part)
            try_slot(s, parent, slot);
    if (!parent->holder && parent->crashed < sweep->crashed_limit)
        for (Word i = 0; i < sweep->menu_count; i++)
            if ((turn++ & (parts - 1)) == part)
                try_class(s, parent, s->classes[i].menu);
    s->work += turn;
}

static inline void seed(const Search *s, global Configuration *c, Word index) {
    Configuration empty = {no_slots(), no_slots(), false, 0, 0, NONE, 0, 0, 0, false};
    *c = empty;
    for (Word i = 0; i < s->count_words + s->exact_words; i++)
        counts_of(c)[i] = 0;
    for (Word i = 0; i < s->state_words; i++)
        state_of(s, c)[i] = s->flags & SWEEP_ANY_START ? index : s->start[i];
}

/* Carries a survivor of the last return over to this one. If the returning operation is not owed, the
 * survivor is finished as it is; if that operation is also unspent, it may yet be taken, so a copy is
 * expanded too. */
static void admit(Search *s, Word index) {
    global Sweep *sweep = s->sweep;
    global Configuration *survivor = in_half(s, !sweep->half_index, sweep->seeded ? index : 0);
    if (sweep->seeded && (survivor->gone || !survivor->finished))
        return;
    for (bool first = true, again = true; again; first = false) {
        global Configuration *c = draft(s);
        if (!c)
            return;
        if (sweep->seeded)
            copy_configuration(s, c, survivor);
        else
            seed(s, c, index);
        c->finished = false;
        c->owed = either(c->owed, s->table->fresh);
        for (Word i = 0; i < s->count_words; i++)
            counts_of(c)[i] &= s->retained[i];
        Word trail = trail_mark(s);
        settle(s, c);
        bool excused = first && !has(c->owed, sweep->returning);
        again = excused && !has(either(c->spent, s->table->reads), sweep->returning);
        if (excused)
            finish(s, c);
        if (!offer(s, c))
            rewind_trail(s, trail);
    }
}
