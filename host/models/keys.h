/* Where a history's keys are. A key is either the :key field, or the first of a value [key value], as
 * jepsen.independent writes it. Beside such values a cas may be flat: [key old new]. */
#ifndef MODELS_KEYS_H
#define MODELS_KEYS_H

#include "models/model.h"
#include "models/quote.h"

/* Why a history means nothing under the rules, and at which event. An empty message is no fault. */
typedef struct {
    Time time;
    Text message;
} Fault;

/* ---- One operation ---- */

/* False unless the value is a vector of three. */
bool value_as_flat_cas(const Values *values, Value value, Value *key, Value *expected, Value *next);

/* Only for value_as_tuple. */
bool operation_is_flat_cas(const Rules *rules, const Operation *operation, Value value, Value *key);

/* Takes one of an operation's values apart. A flat cas stays whole, since no value may be made while other
 * threads read the table: the register takes it as it is, if it begins with the operation's `key`. */
static inline bool value_as_tuple(const Rules *rules, const Operation *operation, Value value, Value *key,
                                  Value *rest) {
    if (value_as_pair(rules->values, value, key, rest))
        return true;
    *rest = value;
    return operation_is_flat_cas(rules, operation, value, key);
}

typedef enum { KEY_FOUND, KEY_MISSING, KEY_CHANGED_IN_COMPLETION } KeyOutcome;

/* `keys` is KEYS_TUPLE or KEYS_FIELD. An operation that failed may have no key, and then belongs to no
 * object. */
static inline KeyOutcome read_key(const Rules *rules, Keys keys, const Operation *operation, Value *key) {
    Value rest, completed_key;
    *key = operation->key;
    if (keys == KEYS_TUPLE && !value_as_tuple(rules, operation, operation->input, key, &rest))
        *key = VALUE_ABSENT;
    if (*key == VALUE_ABSENT && operation->outcome != OUTCOME_FAIL)
        return KEY_MISSING;
    bool is_kept =
        keys == KEYS_FIELD || operation->outcome != OUTCOME_OK ||
        (value_as_tuple(rules, operation, operation->output, &completed_key, &rest) && completed_key == *key);
    return is_kept ? KEY_FOUND : KEY_CHANGED_IN_COMPLETION;
}

/* Moves the key of a tuple from an operation's values to its `key`. */
static inline void strip_key(const Rules *rules, Keys keys, Operation *operation) {
    if (keys != KEYS_TUPLE)
        return;
    value_as_tuple(rules, operation, operation->input, &operation->key, &operation->input);
    if (operation->outcome == OUTCOME_OK)
        value_as_tuple(rules, operation, operation->output, &operation->key, &operation->output);
}

/* Appends one of such an operation's values as [key value] again. A flat cas becomes [key [old new]]. */
void print_as_tuple(const Rules *rules, const Operation *operation, Value key, Value value, Text *text);

/* ---- A history ---- */

typedef struct {
    Keys keys;  /* never KEYS_AUTO */
    Keys rival; /* another form that fits the history as well, or KEYS_AUTO: see solve/rival_keys.h */
} KeyReading;

/* What the rules say, or under --keys auto the history. False with a fault, if only some of its operations
 * have keys. */
bool choose_keys_of(const Rules *rules, const History *history, KeyReading *reading, Fault *fault);

/* ---- For packs, whose many histories are made of a few distinct operations, each looked at once ---- */

/* The form of keys that one operation points to. */
Keys keys_shown_by(const Rules *rules, const Operation *operation, bool inputs_copied);
/* A quick test, which settles most histories that have no keys. If it is false, take_key succeeds with
 * KEYS_NONE for every operation, and settles_keys holds for every one that did not fail. */
bool may_have_keys(const Rules *rules, const History *history);
/* Takes the key out of an operation. If this succeeds for all of a history's, choose_keys_of finds keys of
 * this form and no rival, provided that the rules or the history say so, or settles_keys holds for one. */
bool take_key(const Rules *rules, Keys keys, bool inputs_copied, Operation *operation, Value *key);
bool settles_keys(const Rules *rules, Keys keys, bool inputs_copied, const Operation *operation);

#endif
