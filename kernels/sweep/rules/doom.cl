/* Doom: a step is not tried if the model says that an owed operation could never take effect after it. For
 * example, a transaction may not overwrite a value that an owed one has yet to read, if nothing can write
 * that value again.
 *
 * No valid order is lost, because every successor would die when the owed operation returns. They die here
 * instead, so a sweep can end before the return that is to blame: see `looks_ahead` in
 * host/problem/problem.h. */

/* `slot` is NONE for a crashed operation. A hideable operation is always possible, so nothing dooms it. */
static inline bool dooms_another(const Search *s, global Configuration *c, Step step, Word slot) {
    if (!MODEL_HAS_DOOMS || !is_models_own(step.action) || s->flags & SWEEP_NO_WANTED)
        return false;
    Slots others = without(c->owed, s->sets->hideable);
    for (Word i = take_first(&others); i != NONE; i = take_first(&others))
        if (i != slot && MODEL_DOOMS(step, s->slots[i].action))
            return true;
    return false;
}
