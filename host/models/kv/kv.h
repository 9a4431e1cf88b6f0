/* kv: a string for each key, which is read, replaced or appended to, as in Porcupine's tests; or deleted, or
 * compared and set. */
#ifndef MODELS_KV_H
#define MODELS_KV_H

#include "models/kinds.h"
#include "models/kv/operands.h"
#include "models/model.h"

extern const Model model_kv;
extern const Explainer kv_explainer;
extern const Summarizer kv_summarizer;
extern const Simulator kv_simulator;

FailureKind kv_find_kind(const Evidence *evidence);

/* Under --failed-cas observe, such an operation read some other string than it expected. */
static inline bool is_observed_failure(const Rules *rules, const Operation *operation) {
    return operation->outcome == OUTCOME_FAIL && rules->observe_failed_cas &&
           operation->f == rules->functions[KV_CAS];
}

/* A string's length, where nil is as empty. */
static inline size_t length_of_string(const Values *values, Value string) {
    size_t length = 0;
    if (string != VALUE_NIL)
        value_text(values, string, &length);
    return length;
}

#endif
