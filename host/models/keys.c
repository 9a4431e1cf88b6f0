/* --keys auto goes by the best evidence that there is: the types in a test.jepsen, then a :key on every
 * operation, then the shapes of the values. Pairs alone are no evidence, since a register may hold pairs. */
#include "models/keys.h"

#include "models/shapes.h"

/* ---- One operation ---- */

bool value_as_flat_cas(const Values *values, Value value, Value *key, Value *expected, Value *next) {
    Vector vector;
    if (!value_as_vector(values, value, &vector) || vector.count != 3)
        return false;
    *key = vector.items[0];
    *expected = vector.items[1];
    *next = vector.items[2];
    return true;
}

static Argument argument_of(const Rules *rules, const Operation *operation) {
    const Function *function = function_of(rules, operation);
    return function ? function->argument : ARGUMENT_ANY;
}

bool operation_is_flat_cas(const Rules *rules, const Operation *operation, Value value, Value *key) {
    Value expected, next;
    return argument_of(rules, operation) == ARGUMENT_PAIR &&
           value_as_flat_cas(rules->values, value, key, &expected, &next);
}

void print_as_tuple(const Rules *rules, const Operation *operation, Value key, Value value, Text *text) {
    Value first;
    text_add(text, "[");
    value_print(rules->values, key, text);
    text_add(text, " ");
    if (operation_is_flat_cas(rules, operation, value, &first)) {
        text_add(text, "[");
        value_print(rules->values, value_item(rules->values, value, 1), text);
        text_add(text, " ");
        value_print(rules->values, value_item(rules->values, value, 2), text);
        text_add(text, "]");
    } else {
        value_print(rules->values, value, text);
    }
    text_add(text, "]");
}

static bool is_pair(const Values *values, Value value) {
    Value first, second;
    return value_as_pair(values, value, &first, &second);
}

/* Such a pair is a transaction, whatever the model. */
static inline bool is_two_micro_ops(const Values *values, Value pair) {
    return value_tag(pair) == TAG_TABLE && are_micro_ops(values, pair);
}

/* VALUE_ABSENT if the invocation's value is no tuple. */
static inline Value tuple_key(const Rules *rules, const Operation *operation) {
    Value key, rest;
    return value_as_tuple(rules, operation, operation->input, &key, &rest) ? key : VALUE_ABSENT;
}

/* How much an invocation's value says for [key value], given what its function takes. */
typedef enum { EVIDENCE_NONE, EVIDENCE_WEAK, EVIDENCE_STRONG } Evidence;

/* Jepsen invokes a function that takes no argument with [key nil]. Any other pair may be a note of the test's
 * own, such as a lock's holder and token, or a copy of the result. */
static Evidence evidence_without_argument(const Function *function, bool inputs_copied,
                                          const Operation *operation, Value rest) {
    if (function->needs_no_value)
        return rest == VALUE_NIL ? EVIDENCE_STRONG : EVIDENCE_WEAK;
    bool has_result = operation->outcome == OUTCOME_OK;
    if (has_result && operation->input != operation->output)
        return EVIDENCE_STRONG;
    if (inputs_copied && (has_result || rest != VALUE_NIL))
        return EVIDENCE_NONE;
    return rest == VALUE_NIL ? EVIDENCE_STRONG : EVIDENCE_WEAK;
}

static Evidence evidence_of_pair(const Rules *rules, bool inputs_copied, const Operation *operation) {
    const Values *values = rules->values;
    Value key, rest;
    Vector micro_ops;
    if (!value_as_pair(values, operation->input, &key, &rest))
        return EVIDENCE_NONE;
    if (rules->model->shows_key)
        return rules->model->shows_key(rules, operation, key, rest) ? EVIDENCE_STRONG : EVIDENCE_NONE;
    switch (argument_of(rules, operation)) {
    case ARGUMENT_NONE:
        return evidence_without_argument(function_of(rules, operation), inputs_copied, operation, rest);
    case ARGUMENT_PAIR: /* a register of pairs has a cas from a pair, or from its first value, to a pair */
        return !is_pair(values, rest)                                                   ? EVIDENCE_NONE
               : value_kind(values, key) == KIND_VECTOR || key == initial_or_nil(rules) ? EVIDENCE_WEAK
                                                                                        : EVIDENCE_STRONG;
    case ARGUMENT_MICRO_OPS:
        return value_as_vector(values, rest, &micro_ops) &&
                       (!micro_ops.count || value_kind(values, micro_ops.items[0]) == KIND_VECTOR)
                   ? EVIDENCE_STRONG
                   : EVIDENCE_NONE;
    default:
        return EVIDENCE_NONE;
    }
}

/* The names of micro-ops are slow to recognise, so they are looked at last. */
static Evidence evidence_of(const Rules *rules, bool inputs_copied, const Operation *operation) {
    Evidence evidence = evidence_of_pair(rules, inputs_copied, operation);
    return evidence && is_two_micro_ops(rules->values, operation->input) ? EVIDENCE_NONE : evidence;
}

/* Whether the operation makes no sense with --keys tuple, as far as that is quick to see. */
static bool rules_out_tuples(const Rules *rules, const Operation *operation) {
    Value key, rest;
    if (operation->outcome == OUTCOME_FAIL)
        return false;
    return read_key(rules, KEYS_TUPLE, operation, &key) != KEY_FOUND ||
           is_two_micro_ops(rules->values, operation->input) ||
           (argument_of(rules, operation) == ARGUMENT_PAIR &&
            value_as_pair(rules->values, value_used(operation), &key, &rest) &&
            !is_pair(rules->values, rest));
}

/* ---- A history ---- */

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

/* The strongest evidence for tuples, and the first operation that gives it. */
static Evidence best_evidence(const Rules *rules, const History *history, const Operation **shown_by) {
    Evidence best = EVIDENCE_NONE;
    for (uint32_t i = 0; i < history->operation_count && best != EVIDENCE_STRONG; i++) {
        Evidence evidence = evidence_of(rules, history->inputs_copied, &history->operations[i]);
        if (evidence > best) {
            best = evidence;
            *shown_by = &history->operations[i];
        }
    }
    return best;
}

/* The first operation that has a key of this form, or that lacks one. NULL if there is none. */
static inline const Operation *find_operation(const Rules *rules, const History *history, Keys keys,
                                              bool has_key) {
    for (uint32_t i = 0; i < history->operation_count; i++) {
        const Operation *operation = &history->operations[i];
        Value key = keys == KEYS_TUPLE ? tuple_key(rules, operation) : operation->key;
        if ((key != VALUE_ABSENT) == has_key)
            return operation;
    }
    return NULL;
}

static bool fields_repeat_tuples(const Rules *rules, const History *history) {
    for (uint32_t i = 0; i < history->operation_count; i++)
        if (history->operations[i].key != tuple_key(rules, &history->operations[i]))
            return false;
    return true;
}

/* Flat cas operations are not enough, as they might only be malformed. */
static bool could_be_tuples(const Rules *rules, const History *history) {
    bool has_pair = false;
    for (uint32_t i = 0; i < history->operation_count; i++) {
        const Operation *operation = &history->operations[i];
        if (rules_out_tuples(rules, operation))
            return false;
        has_pair |= operation->outcome != OUTCOME_FAIL && is_pair(rules->values, operation->input);
    }
    return has_pair;
}

/* Where tuples are one of two possible forms, the shapes that the model takes may leave only one. */
static KeyReading weigh(const Rules *rules, const History *history, Keys likelier, Keys other) {
    if (!could_be_tuples(rules, history) || !shapes_fit(rules, history, other, NULL))
        return (KeyReading){likelier, KEYS_AUTO};
    return shapes_fit(rules, history, likelier, NULL) ? (KeyReading){likelier, other}
                                                      : (KeyReading){other, KEYS_AUTO};
}

static bool report_missing_key(const Rules *rules, Keys keys, const Operation *lacking,
                               const Operation *having, Fault *fault) {
    Text *message = &fault->message;
    fault->time = lacking->call;
    text_add(message, "this invocation carries no key, but others do, such as the ");
    quote_value(rules->values, having->f, message);
    text_add(message, keys == KEYS_TUPLE ? " whose value is " : " whose :key is ");
    quote_value(rules->values, keys == KEYS_TUPLE ? having->input : having->key, message);
    text_add(message, "; give each a key, or say with --keys none that the history is one object");
    return false;
}

static bool detect_keys(const Rules *rules, const History *history, KeyReading *reading, Fault *fault) {
    const Operation *shows_tuple = NULL;
    Evidence evidence =
        history->values_are_plain ? EVIDENCE_NONE : best_evidence(rules, history, &shows_tuple);
    const Operation *lacks_tuple = evidence ? find_operation(rules, history, KEYS_TUPLE, false) : NULL;
    const Operation *lacks_field = find_operation(rules, history, KEYS_FIELD, false);
    bool all_tuples = evidence && !lacks_tuple;
    if (!lacks_field) {
        reading->keys = all_tuples && fields_repeat_tuples(rules, history) ? KEYS_TUPLE : KEYS_FIELD;
        if (reading->keys == KEYS_FIELD && all_tuples && evidence == EVIDENCE_STRONG)
            *reading = weigh(rules, history, KEYS_TUPLE, KEYS_FIELD);
        return true;
    }
    if (evidence == EVIDENCE_STRONG) {
        reading->keys = KEYS_TUPLE;
        return all_tuples || report_missing_key(rules, KEYS_TUPLE, lacks_tuple, shows_tuple, fault);
    }
    const Operation *has_field = find_operation(rules, history, KEYS_FIELD, true);
    if (all_tuples)
        *reading = weigh(rules, history, KEYS_TUPLE, KEYS_NONE);
    else if (has_field)
        return report_missing_key(rules, KEYS_FIELD, lacks_field, has_field, fault);
    else if (!history->values_are_plain && !rules->model->takes_any_shape)
        *reading = weigh(rules, history, KEYS_NONE, KEYS_TUPLE);
    return true;
}

bool choose_keys_of(const Rules *rules, const History *history, KeyReading *reading, Fault *fault) {
    *reading = (KeyReading){rules->keys, KEYS_AUTO};
    if (rules->keys != KEYS_AUTO)
        return true;
    reading->keys = history->values_are_keyed ? KEYS_TUPLE : KEYS_NONE;
    return history->values_are_keyed || !may_have_keys(rules, history) ||
           detect_keys(rules, history, reading, fault);
}

/* ---- For packs. These must agree with detect_keys. ---- */

Keys keys_shown_by(const Rules *rules, const Operation *operation, bool inputs_copied) {
    return evidence_of(rules, inputs_copied, operation) == EVIDENCE_STRONG ? KEYS_TUPLE
           : operation->key != VALUE_ABSENT                                ? KEYS_FIELD
                                                                           : KEYS_NONE;
}

/* Whether --keys auto might find another form, or a fault, for the sake of this operation. */
static bool speaks_against(const Rules *rules, Keys keys, bool inputs_copied, const Operation *operation) {
    bool has_field = operation->key != VALUE_ABSENT;
    if (keys == KEYS_TUPLE) {
        Value key = tuple_key(rules, operation);
        return key == VALUE_ABSENT || (has_field && operation->key != key);
    }
    Evidence evidence = evidence_of(rules, inputs_copied, operation);
    if (keys == KEYS_NONE)
        return has_field || evidence;
    return !has_field || evidence == EVIDENCE_STRONG ||
           (evidence && operation->key == tuple_key(rules, operation));
}

bool take_key(const Rules *rules, Keys keys, bool inputs_copied, Operation *operation, Value *key) {
    *key = VALUE_ABSENT;
    if (rules->keys == KEYS_AUTO && speaks_against(rules, keys, inputs_copied, operation))
        return false;
    if (keys != KEYS_NONE && read_key(rules, keys, operation, key) != KEY_FOUND)
        return false;
    strip_key(rules, keys, operation);
    return true;
}

bool settles_keys(const Rules *rules, Keys keys, bool inputs_copied, const Operation *operation) {
    if (keys == KEYS_TUPLE)
        return evidence_of(rules, inputs_copied, operation) == EVIDENCE_STRONG;
    return keys == KEYS_FIELD || rules_out_tuples(rules, operation);
}
