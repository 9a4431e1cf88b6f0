/* Reads the event stream, and keeps the tables of open and crashed operations, which all configurations
 * share. One work-item does this between supersteps, so during a superstep the tables are only read. */

static inline void index_open_transition(const Search *s, Word slot, Action action) {
    set_slot_membership(&s->sets->unconditional, slot, action.a == NONE);
    set_slot_membership(&s->sets->negated, slot, action.traits & TRAIT_NEGATED);
    if (action.a != NONE)
        set_slot_membership(&state_entry_of(s, action.a)->tested_by, slot, true);
}

static inline void unindex_open_transition(const Search *s, Word slot, Action action) {
    set_slot_membership(&s->sets->negated, slot, false);
    if (action.a != NONE)
        set_slot_membership(&state_entry_of(s, action.a)->tested_by, slot, false);
}

/* `position` is the index of the call's event. */
static void open_slot(const Search *s, SweepEvent call, Word position) {
    global SlotSets *sets = s->sets;
    Word slot = call.place;
    KERNEL_ASSERT(slot < s->sweep->shape.slot_count && !has(sets->open, slot));
    global SlotEntry *entry = &s->slots[slot];
    entry->twins = entry->hides = no_slots();
    entry->action = s->actions[call.action];
    entry->action_index = call.action;
    entry->due = call.due;
    entry->event = position;
    find_twins_at_call(s, slot);
    find_hiding_at_call(s, slot);
    Action action = entry->action;
    bool owed = call.kind == EVENT_CALL, reads = action.traits & TRAIT_READ_ONLY;
    bool hideable = action.traits & TRAIT_HIDEABLE && !(s->flags & SWEEP_NO_HIDING);
    set_slot_membership(&sets->open, slot, true);
    set_slot_membership(&sets->newly_owed, slot, owed);
    set_slot_membership(&sets->reads, slot, reads);
    set_slot_membership(&sets->hideable, slot, hideable);
    set_slot_membership(&sets->owed_unless_spent, slot,
                        owed && !reads && !hideable && !(s->flags & SWEEP_REUSE_LIVE));
    if (MODEL_HAS_TRANSITIONS)
        index_open_transition(s, slot, action);
    else
        set_slot_membership(&sets->may_be_eager, slot,
                            owed && action.traits & (TRAIT_READ_ONLY | TRAIT_SUBSTEPS));
}

static void close_slot(const Search *s, Word slot) {
    set_slot_membership(&s->sets->open, slot, false);
    forget_twin_at_return(s, slot);
    if (MODEL_HAS_TRANSITIONS)
        unindex_open_transition(s, slot, s->slots[slot].action);
}

static inline void add_crashed_to_class(const Search *s, Word class_index) {
    KERNEL_ASSERT(class_index < s->sweep->shape.class_count);
    KERNEL_ASSERT(s->classes[class_index].members < s->fields[class_index].mask);
    if (s->classes[class_index].members++ == 0)
        s->classes[s->sweep->progress.active_classes++].active = class_index;
}

/* Nothing that is left could observe the class, so it is never tried again. Its count is zeroed in each
 * configuration that is admitted from now on, which lets those that differ only in that count merge. */
static void expire_class(const Search *s, Word class_index) {
    global SweepProgress *progress = &s->sweep->progress;
    KERNEL_ASSERT(class_index < s->sweep->shape.class_count && s->classes[class_index].members);
    CountField field = s->fields[class_index];
    s->retained[field.word] &= ~(field.mask << field.shift);
    for (Word i = 0; i < progress->active_classes; i++)
        if (s->classes[i].active == class_index)
            s->classes[i].active = s->classes[--progress->active_classes].active;
}

/* Handles the events up to and including the next return. The stream ends with a return. */
static void read_to_return(const Search *s) {
    global SweepProgress *progress = &s->sweep->progress;
    s->sets->newly_owed = no_slots();
    for (;;) {
        KERNEL_ASSERT(progress->position < s->sweep->shape.event_count);
        SweepEvent event = s->events[progress->position++];
        if (event.kind == EVENT_RETURN) {
            KERNEL_ASSERT(has(s->sets->open, event.place) && s->slots[event.place].due == event.due);
            progress->returning = event.place;
            return;
        }
        if (event.kind == EVENT_EXPIRE)
            expire_class(s, event.place);
        else if (event.kind == EVENT_CRASH)
            add_crashed_to_class(s, event.place);
        else
            open_slot(s, event, progress->position - 1);
    }
}
