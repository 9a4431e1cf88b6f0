/* Making excerpts of the rechecker's task. models/excerpt.h says what an excerpt is. The functions that take
 * a rechecker fail it, and return false, without memory. */
#ifndef EXPLAIN_EXCERPT_H
#define EXPLAIN_EXCERPT_H

#include "explain/rechecker.h"

bool excerpt_reserve(Rechecker *rechecker, Excerpt *excerpt, size_t count);

/* Every operation that constrains the task: so no failed operation, crashed read or read that matches
 * anything. */
bool excerpt_whole(Rechecker *rechecker, Excerpt *excerpt);
/* Those, and each failed operation that would have changed something, as if it had crashed. This is for
 * looking at, and not for checking. */
bool excerpt_with_failed(Rechecker *rechecker, Excerpt *excerpt);
/* The chosen operations, each a pair_key of its id, whether or not they constrain it. */
bool excerpt_of(Rechecker *rechecker, const Index *chosen, Excerpt *excerpt);
bool excerpt_copy(Rechecker *rechecker, const Excerpt *from, Excerpt *to);

/* What was known just after the event at `time`: operations that complete later count as crashed. `to` may be
 * `from`. */
bool excerpt_until(Rechecker *rechecker, const Excerpt *from, Time time, Excerpt *to);

/* Makes a completed entry a crashed one. False if it would then constrain nothing, and is to be dropped. */
bool weaken_entry(const Rules *rules, ExcerptEntry *entry);

/* The index of an operation in an excerpt that is not empty; or 0, if it is not there. */
uint32_t index_in_excerpt(const Excerpt *excerpt, OperationId id);

/* The same by the time of its call, which is quicker. */
uint32_t index_of_call(const Excerpt *excerpt, Time call);

/* Leaves as much room again as they take, for what is made from them. */
bool find_effects(Rechecker *rechecker, const Excerpt *excerpt, Effects *effects);

/* What a cell holds before any operation. */
static inline Value initial_value(const Rules *rules, Value cell) {
    const Explainer *explainer = explainer_of(rules);
    return explainer->initial_value ? explainer->initial_value(rules, cell) : initial_or_nil(rules);
}

#endif
