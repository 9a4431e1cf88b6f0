/* What the readers leave for a model to judge, because it depends on what each operation means. */
#ifndef MODELS_RECORDED_H
#define MODELS_RECORDED_H

#include "models/objects.h"

/* A history that has none of these needs neither function below. */
static inline bool awaits_model(const History *history) {
    return history->has_separate_results || history->unread_fields;
}

/* For a history with separate results: gives each operation that has no result of its own the completion that
 * Jepsen would have recorded. `operations` are the history's. With no `rules`, each :f means what it does in
 * the first built-in model that has it. False with a fault, and without memory. */
bool complete_from_inputs(const Rules *rules, Values *values, const History *history, Operation *operations,
                          Fault *fault);

/* For a model that finds keys itself: gives each of the history's `operations` its key. False with a fault.
 */
bool take_keys_from_model(const Rules *rules, const History *history, Operation *operations, Fault *fault);

/* False, with a fault, if the history lacks a field that the rules need, and has others that were not
 * read. */
bool has_needed_fields(const Rules *rules, const History *history, Fault *fault);

#endif
