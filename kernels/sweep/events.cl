/* The table of open operations, which every configuration shares. One work-item keeps it. */

static inline void mark(global Slots *set, Word slot, bool member) {
    *set = member ? either(*set, only(slot)) : without(*set, only(slot));
}

/* Finds the twins of the operation that has just been called, what it hides, and what hides it. */
static void relate(const Search *s, Word slot) {
    global SlotEntry *entry = &s->slots[slot];
    bool twinned = !(entry->action.traits & (TRAIT_READ_ONLY | TRAIT_SUBSTEPS) || s->flags & SWEEP_NO_TWINS);
    entry->twins = entry->hides = no_slots();
    Slots others = without(s->table->open, s->table->reads);
    for (Word i = take_first(&others); i != NONE; i = take_first(&others)) {
        global SlotEntry *other = &s->slots[i];
        bool twin = twinned && other->action_index == entry->action_index;
        mark(&entry->twins, i, twin && other->due <= entry->due);
        mark(&other->twins, slot, twin && other->due > entry->due);
#ifndef MODEL_TRANSITIONS
        Step own = {entry->action, 0, 0, s->pool, 0}, theirs = {other->action, 0, 0, s->pool, 0};
        mark(&entry->hides, i,
             own.action.traits & TRAIT_OVERWRITE && theirs.action.traits & TRAIT_HIDEABLE &&
                 hides(own, theirs.action));
        mark(&other->hides, slot,
             theirs.action.traits & TRAIT_OVERWRITE && own.action.traits & TRAIT_HIDEABLE &&
                 hides(theirs, own.action));
#endif
    }
    if (twinned && entry->action_index < s->sweep->class_count)
        mark(&s->classes[entry->action_index].twins, slot, true);
}

static void open_slot(const Search *s, Event event, Word position) {
    global Table *table = s->table;
    Word slot = event.place;
    Action action = s->actions[event.action];
    SlotEntry entry = {no_slots(), no_slots(), action, event.action, event.due, position, 0};
    s->slots[slot] = entry;
    relate(s, slot);
    bool owed = event.kind == EVENT_CALL, reads = action.traits & TRAIT_READ_ONLY;
    bool hideable = action.traits & TRAIT_HIDEABLE && !(s->flags & SWEEP_NO_HIDING);
    mark(&table->open, slot, true);
    mark(&table->fresh, slot, owed);
    mark(&table->reads, slot, reads);
    mark(&table->hideable, slot, hideable);
    mark(&table->strict, slot, owed && !reads && !hideable && !(s->flags & SWEEP_REUSE_LIVE));
#ifdef MODEL_TRANSITIONS
    mark(&table->unconditional, slot, action.a == NONE);
    mark(&table->negated, slot, action.traits & TRAIT_NEGATED);
    if (action.a != NONE)
        mark(&s->states[action.a].guarded, slot, true);
#else
    mark(&table->watchful, slot, owed && action.traits & (TRAIT_READ_ONLY | TRAIT_SUBSTEPS));
#endif
}

/* Other sets may keep the slot until it is reused, since they are only read through `open` or `owed`. */
static void close_slot(const Search *s, Word slot) {
    global SlotEntry *entry = &s->slots[slot];
    mark(&s->table->open, slot, false);
    if (entry->action_index < s->sweep->class_count)
        mark(&s->classes[entry->action_index].twins, slot, false);
#ifdef MODEL_TRANSITIONS
    mark(&s->table->negated, slot, false);
    if (entry->action.a != NONE)
        mark(&s->states[entry->action.a].guarded, slot, false);
#endif
}

static void expire_class(const Search *s, Word expired) {
    global Sweep *sweep = s->sweep;
    CountField field = s->fields[expired];
    s->retained[field.word] &= ~(field.mask << field.shift);
    for (Word i = 0; i < sweep->active_count; i++)
        if (s->classes[i].active == expired)
            s->classes[i].active = s->classes[--sweep->active_count].active;
}

/* Handles the events up to and including the next return. The stream ends with one. */
static void read_to_return(const Search *s) {
    global Sweep *sweep = s->sweep;
    s->table->fresh = no_slots();
    for (;;) {
        Event event = s->events[sweep->position++];
        if (event.kind == EVENT_RETURN) {
            sweep->returning = event.place;
            return;
        }
        if (event.kind == EVENT_EXPIRE)
            expire_class(s, event.place);
        else if (event.kind != EVENT_CRASH)
            open_slot(s, event, sweep->position - 1);
        else if (s->classes[event.place].members++ == 0)
            s->classes[sweep->active_count++].active = event.place;
    }
}

#ifdef MODEL_TRANSITIONS
/* The open transitions, other than unconditional ones, that are possible in a state. */
static inline Slots accepting(const Search *s, Word state) {
    Slots guarded = s->states[state].guarded, negated = s->table->negated;
    return either(without(guarded, negated), without(negated, guarded));
}
#endif

/* Lists the classes worth trying at this return. With transitions, those are the ones that lead, directly or
 * through one another, to a state that an open operation accepts. */
static void write_menu(Search *s) {
    global Sweep *sweep = s->sweep;
    global ClassEntry *classes = s->classes;
    if (sweep->menu_position == sweep->position)
        return;
    sweep->menu_position = sweep->position;
    for (Word i = 0; i < sweep->active_count; i++)
        classes[i].menu = classes[i].active;
    sweep->menu_count = sweep->active_count;
    s->work += sweep->active_count;
#ifdef MODEL_TRANSITIONS
    if (s->flags & SWEEP_NO_WANTED)
        return;
    Word count = 0;
    for (bool grew = true; grew; s->work += sweep->active_count) {
        grew = false;
        for (Word i = count; i < sweep->active_count; i++) {
            Word candidate = classes[i].menu;
            Action action = s->actions[candidate];
            if (is_empty(accepting(s, action.b)) && s->states[action.b].leads != sweep->position)
                continue;
            classes[i].menu = classes[count].menu;
            classes[count++].menu = candidate;
            if (action.a != NONE && s->states[action.a].leads != sweep->position) {
                s->states[action.a].leads = sweep->position;
                grew = true;
            }
        }
    }
    sweep->menu_count = count;
#endif
}
