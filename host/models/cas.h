/* A compare-and-set's value and effects, for the models that have one. */
#ifndef MODELS_CAS_H
#define MODELS_CAS_H

#include "models/effects.h"
#include "models/keys.h"

/* A cas is [old new], or [key old new] with its operation's key. */
static inline bool value_as_cas(const Values *values, const Operation *operation, Value value,
                                Value *expected, Value *next) {
    Value key;
    return value_as_pair(values, value, expected, next) ||
           (value_as_flat_cas(values, value, &key, expected, next) && key == operation->key);
}

/* For a state of one cell. */
static inline void record_cas(EffectRecorder *recorder, const Operation *operation) {
    Value expected, next;
    if (!value_as_cas(recorder->rules->values, operation, value_used(operation), &expected, &next))
        return;
    bool failed = operation->outcome == OUTCOME_FAIL;
    record_effect(recorder, failed ? EFFECT_AVOIDS : EFFECT_NEEDS, VALUE_NIL, expected);
    if (!failed && next != expected)
        record_effect(recorder, EFFECT_WRITES, VALUE_NIL, next);
}

#endif
