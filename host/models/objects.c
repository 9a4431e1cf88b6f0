/* Linearizability is local: a history is linearizable exactly if each object's operations are (Herlihy and
 * Wing). So a history is split by key, and each key is checked alone. A key is either the :key field, or the
 * first of a value [key value], as jepsen.independent writes it. */
#include "models/objects.h"

#include <assert.h>

static bool is_pair(const Values *values, Value value) {
    Value first, second;
    return value_as_pair(values, value, &first, &second);
}

/* Whether an invocation's value can only be [key value], given what its function takes. */
static bool shows_tuple(const Rules *rules, bool inputs_copied, const Operation *operation) {
    const Values *values = rules->values;
    Value key, rest;
    Vector micro_ops;
    if (!value_as_pair(values, operation->input, &key, &rest))
        return false;
    const Function *function = function_of(rules, operation);
    switch (function ? function->argument : ARGUMENT_ANY) {
    case ARGUMENT_NONE:
        return !inputs_copied; /* a copy of the result could be any value */
    case ARGUMENT_PAIR:
        return is_pair(values, rest);
    case ARGUMENT_MICRO_OPS:
        return value_as_vector(values, rest, &micro_ops) &&
               (!micro_ops.count || value_kind(values, micro_ops.items[0]) == KIND_VECTOR);
    default:
        return false;
    }
}

/* Reads, writes and cas operations come in no order that a CPU can predict, so a loop that branches on them
 * is slow, and this one does not. It looks for an input that is not of the usual shape: nil, or a natural
 * number, or for the function that takes a pair, a pair of those. None of these can be [key value]. */
bool may_have_keys(const Rules *rules, const History *history) {
    Value takes_pair = VALUE_ABSENT;
    for (uint32_t i = 0; i < rules->function_count; i++)
        if (rules->model->functions[i].argument == ARGUMENT_PAIR)
            takes_pair = rules->functions[i];
    Value common_key_bits = VALUE_ABSENT; /* that is all ones, so any other key clears some */
    Word unusual_tag_bits = 0;
    for (uint32_t i = 0; i < history->operation_count; i++) {
        const Operation *operation = &history->operations[i];
        Word usual_tag = TAG_NATURAL + (TAG_PAIR - TAG_NATURAL) * (operation->f == takes_pair);
        Word unless_nil = -(Word)(operation->input != VALUE_NIL); /* all ones, or for nil zero */
        unusual_tag_bits |= (value_tag(operation->input) ^ usual_tag) & unless_nil;
        common_key_bits &= operation->key;
    }
    return unusual_tag_bits || common_key_bits != VALUE_ABSENT;
}

static linsweep_status set_fault(Fault *fault, Time time, const char *message) {
    fault->time = time;
    text_add(&fault->message, message);
    return LINSWEEP_BAD_INPUT;
}

/* The call of the first operation that has no key of this form, or TIME_NEVER. */
static Time first_without_key(const Values *values, const History *history, Keys keys) {
    for (uint32_t i = 0; i < history->operation_count; i++) {
        const Operation *operation = &history->operations[i];
        if (keys == KEYS_TUPLE ? !is_pair(values, operation->input) : operation->key == VALUE_ABSENT)
            return operation->call;
    }
    return TIME_NEVER;
}

/* --keys auto: a history has keys if some operation shows that it does, and then every operation must have
 * one. */
static linsweep_status detect_keys(const Rules *rules, const History *history, Keys *keys, Fault *fault) {
    *keys = KEYS_NONE;
    if (!may_have_keys(rules, history))
        return LINSWEEP_OK;
    bool shows_pair = false, shows_field = false;
    for (uint32_t i = 0; i < history->operation_count && !shows_pair; i++) {
        const Operation *operation = &history->operations[i];
        shows_pair = shows_tuple(rules, history->inputs_copied, operation);
        shows_field |= operation->key != VALUE_ABSENT;
    }
    if (!shows_pair && !shows_field)
        return LINSWEEP_OK;
    Time lacks_pair = first_without_key(rules->values, history, KEYS_TUPLE);
    Time lacks_field = first_without_key(rules->values, history, KEYS_FIELD);
    if (shows_pair && lacks_pair == TIME_NEVER)
        *keys = KEYS_TUPLE;
    else if (lacks_field == TIME_NEVER)
        *keys = KEYS_FIELD;
    else
        return set_fault(fault, shows_pair ? lacks_pair : lacks_field,
                         "this invocation carries no key, but others do; say what is meant with --keys");
    return LINSWEEP_OK;
}

typedef enum { KEY_FOUND, KEY_MISSING, KEY_CHANGED_IN_COMPLETION } KeyOutcome;

/* An operation that failed may have no key, and then belongs to no object. */
static inline KeyOutcome read_key(const Values *values, Keys keys, const Operation *operation, Value *key) {
    Value rest, completed_key;
    *key = operation->key;
    if (keys == KEYS_TUPLE && !value_as_pair(values, operation->input, key, &rest))
        *key = VALUE_ABSENT;
    if (*key == VALUE_ABSENT && operation->outcome != OUTCOME_FAIL)
        return KEY_MISSING;
    bool is_kept = keys == KEYS_FIELD || operation->outcome != OUTCOME_OK ||
                   (value_as_pair(values, operation->output, &completed_key, &rest) && completed_key == *key);
    return is_kept ? KEY_FOUND : KEY_CHANGED_IN_COMPLETION;
}

static inline void strip_key(const Values *values, Keys keys, Operation *operation) {
    Value key;
    if (keys == KEYS_TUPLE) {
        value_as_pair(values, operation->input, &key, &operation->input);
        value_as_pair(values, operation->output, &key, &operation->output);
    }
}

static linsweep_status find_key(const Rules *rules, Keys keys, const Operation *operation, Value *key,
                                Fault *fault) {
    KeyOutcome outcome = read_key(rules->values, keys, operation, key);
    if (outcome == KEY_FOUND)
        return LINSWEEP_OK;
    if (outcome == KEY_MISSING)
        return set_fault(fault, operation->call,
                         keys == KEYS_TUPLE ? "with --keys tuple, an invocation's value must be [key value]"
                                            : "with --keys field, an operation must have a :key");
    set_fault(fault, operation->completion, "the operation was invoked on key ");
    quote_value(rules->values, *key, &fault->message);
    text_add(&fault->message, ", so its completion must be [key value] with that key, not ");
    quote_value(rules->values, operation->output, &fault->message);
    return LINSWEEP_BAD_INPUT;
}

/* A counting sort of the operations by key. */
static linsweep_status sort_by_key(const Rules *rules, Split *split, Words *objects, Fault *fault) {
    const History *history = split->history;
    if (!ARRAY_RESIZE(*objects, history->operation_count) ||
        !ARRAY_RESIZE(split->order, history->operation_count))
        return LINSWEEP_NO_MEMORY;
    index_clear(&split->index);
    for (uint32_t i = 0; i < history->operation_count; i++) {
        Value key;
        if (find_key(rules, split->keys, &history->operations[i], &key, fault) != LINSWEEP_OK)
            return LINSWEEP_BAD_INPUT;
        assert(objects->items);
        objects->items[i] = key == VALUE_ABSENT ? NONE : index_add(&split->index, key);
    }
    split->object_count = (uint32_t)split->index.keys.count;
    if (split->index.failed || !words_fill(&split->starts, split->object_count + 2, 0))
        return LINSWEEP_NO_MEMORY;
    Word *starts = split->starts.items;
    for (uint32_t i = 0; i < history->operation_count; i++)
        if (objects->items[i] != NONE)
            starts[objects->items[i] + 2]++;
    for (uint32_t object = 0; object < split->object_count; object++)
        starts[object + 2] += starts[object + 1];
    for (uint32_t i = 0; i < history->operation_count; i++)
        if (objects->items[i] != NONE)
            split->order.items[starts[objects->items[i] + 1]++] = i;
    return LINSWEEP_OK;
}

linsweep_status split_history(const Rules *rules, const History *history, Split *split, Fault *fault) {
    split->history = history;
    split->keys = rules->keys;
    split->object_count = history->operation_count > 0;
    linsweep_status status = LINSWEEP_OK;
    if (split->keys == KEYS_AUTO && history->values_are_keyed)
        split->keys = KEYS_TUPLE;
    if (split->keys == KEYS_AUTO)
        status = detect_keys(rules, history, &split->keys, fault);
    if (status != LINSWEEP_OK || split->keys == KEYS_NONE)
        return status;
    Words objects = {0};
    status = sort_by_key(rules, split, &objects, fault);
    ARRAY_FREE(objects);
    return status;
}

void split_free(Split *split) {
    index_free(&split->index);
    ARRAY_FREE(split->starts);
    ARRAY_FREE(split->order);
}

Object split_object(const Rules *rules, const Split *split, uint32_t object, Operation *buffer) {
    const History *history = split->history;
    if (split->keys == KEYS_NONE)
        return (Object){history->operations, history->operation_count, VALUE_ABSENT, history->inputs_copied};
    uint32_t count = (uint32_t)split_buffer_size(split, object);
    const Word *order = split->order.items + split->starts.items[object];
    for (uint32_t i = 0; i < count; i++) {
        buffer[i] = history->operations[order[i]];
        strip_key(rules->values, split->keys, &buffer[i]);
    }
    return (Object){buffer, count, (Value)split->index.keys.items[object], history->inputs_copied};
}

/* ---- Keys without the history ---- */

Keys keys_shown_by(const Rules *rules, const Operation *operation, bool inputs_copied) {
    return shows_tuple(rules, inputs_copied, operation) ? KEYS_TUPLE
           : operation->key != VALUE_ABSENT             ? KEYS_FIELD
                                                        : KEYS_NONE;
}

/* This must agree with detect_keys, which finds no fault in three cases: no operation has a key field or
 * shows a tuple; all have the field and none shows a tuple; or all are pairs. */
bool take_key(const Rules *rules, Keys keys, bool inputs_copied, Operation *operation, Value *key) {
    *key = VALUE_ABSENT;
    bool contradicts = keys == KEYS_TUPLE ? !is_pair(rules->values, operation->input)
                                          : keys_shown_by(rules, operation, inputs_copied) != keys;
    if (rules->keys == KEYS_AUTO && contradicts)
        return false;
    if (keys != KEYS_NONE && read_key(rules->values, keys, operation, key) != KEY_FOUND)
        return false;
    strip_key(rules->values, keys, operation);
    return true;
}
