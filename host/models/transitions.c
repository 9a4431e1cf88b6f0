/* When crashed transitions expire (the rule that --tune no-unobserved turns off).
 *
 * A crashed transition can matter only if some later return accepts the state that it leaves, or a state that
 * further crashed transitions lead to from there. So it expires with the last such return, and one that is
 * invoked after that is dropped. */
#include "models/transitions.h"

#include <assert.h>

enum { MOST_EXPIRY_PASSES = 16 };

/* For each state, one more than the time of the last return that accepts it directly. A negated transition
 * accepts nearly every state, and is taken to accept them all. */
static void find_last_observers(const Problem *problem, Time *until) {
    Time last_negated = 0;
    for (size_t i = 0; i < problem->entries.count; i++) {
        const Entry *entry = &problem->entries.items[i];
        if (entry->kind == ENTRY_CRASHED || entry->action.a == NONE)
            continue;
        assert(entry->action.a < problem->state_count);
        Time *latest = entry->action.traits & TRAIT_NEGATED ? &last_negated : &until[entry->action.a];
        *latest = MAX(*latest, entry->due + 1);
    }
    for (Word state = 0; state < problem->state_count; state++)
        until[state] = MAX(until[state], last_negated);
}

/* Extends those times backwards along crashed transitions. False if that has not settled after a few passes,
 * and then the times are too early to be used. */
static bool follow_crashed_chains(const Problem *problem, Time *until) {
    for (int pass = 0; pass < MOST_EXPIRY_PASSES; pass++) {
        bool changed = false;
        for (size_t i = problem->entries.count; i-- > 0;) {
            const Entry *entry = &problem->entries.items[i];
            Action action = entry->action;
            if (entry->kind == ENTRY_CRASHED && action.a != NONE && entry->call < until[action.b] &&
                until[action.a] < until[action.b]) {
                until[action.a] = until[action.b];
                changed = true;
            }
        }
        if (!changed)
            return true;
    }
    return false;
}

bool expire_crashed_transitions(Problem *problem, bool may_prune) {
    if (!may_prune)
        return true;
    Time *until = calloc(problem->state_count, sizeof *until);
    if (!until)
        return false;
    find_last_observers(problem, until);
    if (follow_crashed_chains(problem, until)) {
        size_t count = 0;
        for (size_t i = 0; i < problem->entries.count; i++) {
            Entry entry = problem->entries.items[i];
            if (entry.kind == ENTRY_CRASHED && entry.call >= until[entry.action.b])
                continue;
            if (entry.kind == ENTRY_CRASHED)
                entry.due = until[entry.action.b] - 1;
            problem->entries.items[count++] = entry;
        }
        problem->entries.count = count;
    }
    free(until);
    return true;
}
