/* Hiding: an overwrite clears the owed bit of each open operation whose whole effect it wipes out, and leaves
 * that operation unspent.
 *
 * A hideable operation is always possible, so it could have run just before the overwrite, unseen. If it is
 * taken later after all, it ran there instead. One configuration thus stands for both orders, and k
 * concurrent writes give far fewer than 2^k configurations. Under SWEEP_NO_HIDING no slot is hideable. */

static inline bool action_hides_action(const Search *s, Action overwrite, Action other) {
    Step step = {overwrite, 0, 0, s->pool, 0, 0};
    return overwrite.traits & TRAIT_OVERWRITE && other.traits & TRAIT_HIDEABLE &&
           overwrite_hides_action(step, other);
}

/* At a call: records which open operations the new one hides, and which hide it. Transitions need no record,
 * since with a state of one word an overwrite hides every hideable operation. */
static inline void find_hiding_at_call(const Search *s, Word slot) {
    if (MODEL_HAS_TRANSITIONS)
        return;
    global SlotEntry *entry = &s->slots[slot];
    Slots others = without(s->sets->open, s->sets->reads);
    for (Word i = take_first(&others); i != NONE; i = take_first(&others)) {
        global SlotEntry *other = &s->slots[i];
        set_slot_membership(&entry->hides, i, action_hides_action(s, entry->action, other->action));
        set_slot_membership(&other->hides, slot, action_hides_action(s, other->action, entry->action));
    }
}

/* `slot` is NONE for a crashed operation, which has no record, so the model is asked each time. */
static inline Slots hidden_by(const Search *s, Step step, Word slot) {
    if (!(step.action.traits & TRAIT_OVERWRITE))
        return no_slots();
    if (MODEL_HAS_TRANSITIONS)
        return s->sets->hideable;
    Slots hidden = no_slots(), others = both(s->sets->open, s->sets->hideable);
    if (slot != NONE)
        return both(s->slots[slot].hides, others);
    for (Word i = take_first(&others); i != NONE; i = take_first(&others))
        if (overwrite_hides_action(step, s->slots[i].action))
            hidden = either(hidden, only(i));
    return hidden;
}

/* Applies the rule after a step of the operation in a slot, or of a crashed one if `slot` is NONE. */
static inline void hide_overwritten_slots(const Search *s, global Configuration *c, Step step, Word slot) {
    Slots hidden = both(c->owed, hidden_by(s, step, slot));
    if (slot != NONE)
        hidden = without(hidden, only(slot));
    append_trail_steps(s, c, hidden, STEP_REFUSED);
    c->owed = without(c->owed, hidden);
}
