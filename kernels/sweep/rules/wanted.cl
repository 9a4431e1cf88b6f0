/* Wanted: a step that need not happen now is tried only if an open operation could use its result, directly
 * or by way of crashed operations.
 *
 * No valid order is lost. If nothing uses the result, then either the next step overwrites it, and the
 * operation can be hidden or left out; or it is the last step before the return, and can wait for a later
 * one. */

/* An operation need not happen now if it is not the returning one, and it could be left out or hidden. A
 * crashed operation never needs to. */
static inline bool slot_step_can_wait(const Search *s, global Configuration *c, Word slot) {
    return slot != s->sweep->progress.returning && (!has(c->owed, slot) || has(s->sets->hideable, slot));
}

/* Whether a useful crashed transition starts from this state: see list_useful_classes. */
static inline bool state_leads_to_wanted(const Search *s, Word state) {
    return state_entry_of(s, state)->useful_position == s->sweep->progress.position;
}

static inline bool transition_is_wanted(const Search *s, global Configuration *c, Action action) {
    Slots may_take_effect = either(c->owed, unspent_updates_of(s, c));
    return overlap(transitions_accepting(s, action.b), may_take_effect) || state_leads_to_wanted(s, action.b);
}

static inline bool model_step_is_wanted(const Search *s, global Configuration *c, Step step, Word slot) {
    if (!MODEL_HAS_SERVES || !is_models_own(step.action))
        return true;
    Slots others = either(c->owed, only(s->sweep->progress.returning));
    for (Word i = take_first(&others); i != NONE; i = take_first(&others))
        if (i != slot && MODEL_SERVES(step, s->slots[i].action))
            return true;
    return false;
}

/* Whether to try a step that can wait. `slot` is NONE for a crashed operation. */
static inline bool is_wanted(const Search *s, global Configuration *c, Step step, Word slot) {
    if (s->flags & SWEEP_NO_WANTED)
        return true;
    return MODEL_HAS_TRANSITIONS ? transition_is_wanted(s, c, step.action)
                                 : model_step_is_wanted(s, c, step, slot);
}

/* Moves to the front of the list the crashed transitions that lead, directly or through one another, to a
 * state that an open operation accepts, and returns their number. It works backwards from those states, and
 * marks each state that it reaches, until it reaches no more. */
static inline Word select_useful_transitions(Search *s) {
    global ClassEntry *classes = s->classes;
    Word count = 0, active = s->sweep->progress.active_classes;
    for (bool grew = true; grew; s->work += active) {
        grew = false;
        for (Word i = count; i < active; i++) {
            Word class_index = classes[i].useful;
            Action action = s->actions[class_index];
            if (is_empty(transitions_accepting(s, action.b)) && !state_leads_to_wanted(s, action.b))
                continue;
            classes[i].useful = classes[count].useful;
            classes[count++].useful = class_index;
            if (action.a != NONE && !state_leads_to_wanted(s, action.a)) {
                state_entry_of(s, action.a)->useful_position = s->sweep->progress.position;
                grew = true;
            }
        }
    }
    return count;
}

/* Lists the classes that any configuration could want at this return, unless that has been done. Only with
 * transitions are those fewer than all the active ones. */
static void list_useful_classes(Search *s) {
    global SweepProgress *progress = &s->sweep->progress;
    if (progress->useful_position == progress->position)
        return;
    progress->useful_position = progress->position;
    for (Word i = 0; i < progress->active_classes; i++)
        s->classes[i].useful = s->classes[i].active;
    s->work += progress->active_classes;
    progress->useful_classes = MODEL_HAS_TRANSITIONS && !(s->flags & SWEEP_NO_WANTED)
                                   ? select_useful_transitions(s)
                                   : progress->active_classes;
}
