/* Twins are operations with the same action, which takes one step and is not a read. Of twins that are
 * unspent, spend the one that returns first, and an open one before a crashed one.
 *
 * No valid order is lost, because swapping two twins in an order keeps every state, and the one that returns
 * later can wait at least as long. */

/* At a call: records which of its open twins return before the new operation, and which after. */
static inline void find_twins_at_call(const Search *s, Word slot) {
    global SlotEntry *entry = &s->slots[slot];
    bool may_have_twins =
        !(entry->action.traits & (TRAIT_READ_ONLY | TRAIT_SUBSTEPS) || s->flags & SWEEP_NO_TWINS);
    Slots others = without(s->sets->open, s->sets->reads);
    for (Word i = take_first(&others); i != NONE; i = take_first(&others)) {
        global SlotEntry *other = &s->slots[i];
        bool is_twin = may_have_twins && other->action_index == entry->action_index;
        set_slot_membership(&entry->twins, i, is_twin && other->due <= entry->due);
        set_slot_membership(&other->twins, slot, is_twin && other->due > entry->due);
    }
    if (may_have_twins && entry->action_index < s->sweep->shape.class_count)
        set_slot_membership(&s->classes[entry->action_index].twins, slot, true);
}

static inline void forget_twin_at_return(const Search *s, Word slot) {
    Word action_index = s->slots[slot].action_index;
    if (action_index < s->sweep->shape.class_count)
        set_slot_membership(&s->classes[action_index].twins, slot, false);
}

/* Whether an earlier twin should be spent instead of the operation in a slot. An owed operation yields only
 * to a twin that is owed too, since spending one that is not would leave more owed. The exception is an
 * overwrite that its twin would hide. */
static inline bool yields_to_twin(const Search *s, global Configuration *c, Word slot) {
    Slots twins = without(both(s->slots[slot].twins, s->sets->open), c->spent);
    bool twin_hides_it = s->slots[slot].action.traits & TRAIT_OVERWRITE && has(s->sets->hideable, slot);
    return twin_hides_it || !has(c->owed, slot) ? !is_empty(twins) : overlap(twins, c->owed);
}

static inline bool class_yields_to_twin(const Search *s, global Configuration *c, Word class_index) {
    return !slots_are_subset(s->classes[class_index].twins, c->spent);
}
