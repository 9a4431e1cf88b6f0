#include "models/shapes.h"

#include "models/encoder.h"

enum { OPERATIONS_AT_ONCE = 256 };

/* A model's encoder alone says what shapes it takes. It judges each operation by itself, so it can be given
 * a few at a time as one object, whatever their keys. */
bool shapes_fit(const Rules *rules, const History *history, Keys keys, Fault *fault) {
    Operation operations[OPERATIONS_AT_ONCE];
    Encoder encoder = {0};
    Problem problem = {0};
    bool fits = true;
    for (uint32_t next = 0; fits && next < history->operation_count;) {
        Object object = {operations, 0, VALUE_ABSENT, history->inputs_copied};
        while (fits && object.count < OPERATIONS_AT_ONCE && next < history->operation_count) {
            Operation *operation = &operations[object.count];
            Value key = VALUE_NIL;
            *operation = history->operations[next++];
            fits = keys == KEYS_NONE || read_key(rules, keys, operation, &key) == KEY_FOUND;
            strip_key(rules, keys, operation);
            object.count += key != VALUE_ABSENT;
        }
        fits =
            fits && encode_object(&encoder, rules, &object, FIDELITY_PRUNED, &problem) != LINSWEEP_BAD_INPUT;
    }
    if (fault && encoder.fault.message.length) {
        fault->time = encoder.fault.time;
        text_add(&fault->message, text_string(&encoder.fault.message));
    }
    encoder_free(&encoder);
    problem_free(&problem);
    return fits;
}

static const char *text_of_name(const Values *values, Value name) {
    ValueKind kind = value_kind(values, name);
    return kind == KIND_KEYWORD || kind == KIND_STRING ? value_text(values, name, NULL) : "";
}

/* `word` is in lower case. This runs for each step of a long history, where strcasecmp is too slow. */
static inline bool spells(const char *text, const char *word) {
    for (; *word; text++, word++)
        if ((*text | ('a' - 'A')) != *word)
            return false;
    return !*text;
}

bool is_append_name(const Values *values, Value name) { return spells(text_of_name(values, name), "append"); }

static MicroOpKind kind_of_text(const char *text) {
    return spells(text, "r") || spells(text, "read")    ? MICRO_OP_READ
           : spells(text, "w") || spells(text, "write") ? MICRO_OP_WRITE
                                                        : MICRO_OP_UNKNOWN;
}

MicroOpKind micro_op_kind(const Values *values, Value name) {
    return kind_of_text(text_of_name(values, name));
}

static bool names_micro_op(const Values *values, Value name) {
    const char *text = text_of_name(values, name);
    return kind_of_text(text) != MICRO_OP_UNKNOWN || spells(text, "append");
}

bool are_micro_ops(const Values *values, Value value) {
    Vector micro_ops, parts;
    if (!value_as_vector(values, value, &micro_ops))
        return false;
    for (size_t i = 0; i < micro_ops.count; i++)
        if (!value_as_vector(values, micro_ops.items[i], &parts) || parts.count != 3 ||
            !names_micro_op(values, parts.items[0]))
            return false;
    return micro_ops.count > 0;
}

bool looks_like_transaction(const Values *values, Value value) {
    Value key, rest;
    return value_tag(value) == TAG_TABLE &&
           (are_micro_ops(values, value) ||
            (value_as_pair(values, value, &key, &rest) && are_micro_ops(values, rest)));
}

bool value_mentions(const Values *values, Value value, Value wanted) {
    for (size_t i = 0, count = value_count(values, value); value != wanted && i < count; i++)
        if (value_mentions(values, value_item(values, value, i), wanted))
            return true;
    return value == wanted;
}
