/* register and cas-register: one value, which is read, written or compared and set. */
#ifndef MODELS_REGISTER_H
#define MODELS_REGISTER_H

#include "models/keys.h"

/* Indices in its list of functions: one for each :f. */
enum { REGISTER_READ, REGISTER_WRITE, REGISTER_CAS };

extern const Model model_register, model_cas_register;
extern const Explainer register_explainer;
extern const Simulator register_simulator, cas_register_simulator;

/* A cas is [old new], or [key old new] with its operation's key. */
static inline bool value_as_cas(const Values *values, const Operation *operation, Value value,
                                Value *expected, Value *next) {
    Value key;
    return value_as_pair(values, value, expected, next) ||
           (value_as_flat_cas(values, value, &key, expected, next) && key == operation->key);
}

#endif
