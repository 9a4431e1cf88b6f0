/* The patterns of read-only-if and shape. In a pattern _ is any value and `scalar` is any but a collection. A
 * map matches one that has at least its keys, and a vector one of its own length. */
#include "models/user/user.h"

static bool is_symbol(const Values *values, Value value, const char *name) {
    return value_kind(values, value) == KIND_ATOM && strcmp(value_text(values, value, NULL), name) == 0;
}

static bool matches(const Values *values, Value pattern, Value value);

static bool has_entry(const Values *values, Value map, Value key, Value pattern) {
    for (size_t i = 0; i < value_count(values, map); i += 2)
        if (value_item(values, map, i) == key)
            return matches(values, pattern, value_item(values, map, i + 1));
    return false;
}

static bool matches(const Values *values, Value pattern, Value value) {
    ValueKind kind = value_kind(values, value);
    if (pattern == value || is_symbol(values, pattern, "_"))
        return true;
    if (is_symbol(values, pattern, "scalar"))
        return kind != KIND_VECTOR && kind != KIND_SET && kind != KIND_MAP;
    size_t count = value_count(values, pattern);
    bool does = kind == value_kind(values, pattern) &&
                (kind == KIND_MAP || (kind == KIND_VECTOR && count == value_count(values, value)));
    for (size_t i = 0; does && i < count; i += kind == KIND_MAP ? 2 : 1)
        does =
            kind == KIND_MAP
                ? has_entry(values, value, value_item(values, pattern, i), value_item(values, pattern, i + 1))
                : matches(values, value_item(values, pattern, i), value_item(values, value, i));
    return does;
}

/* Both are flattened, and the output is nil past its end, as it is to output(). */
static bool begins_with(Encoder *encoder, Value output, Value pattern) {
    Words *wanted = &encoder->arrays[0], *found = &encoder->arrays[1];
    wanted->count = found->count = 0;
    encoder->no_memory |=
        !flatten_value(encoder->values, pattern, wanted) || !flatten_value(encoder->values, output, found);
    bool does = encoder_spend(encoder, found->count);
    for (size_t i = 0; does && i < wanted->count; i++)
        does = matches(encoder->values, wanted->items[i], i < found->count ? found->items[i] : VALUE_NIL);
    return does;
}

bool has_read_result(Encoder *encoder, Visit visit) {
    const UserModel *model = user_of(encoder);
    for (size_t i = 0; !visit.crashed && i < model->patterns.count; i++)
        if (model->patterns.items[i].kind == PATTERN_READ_RESULT &&
            model->patterns.items[i].function == visit.function &&
            begins_with(encoder, visit.operation->output,
                        declared_item(encoder->rules, DECLARED_PATTERNS, i)))
            return true;
    return false;
}

/* The pair has a key in it if it has none of the function's shapes, but its second half has one. */
bool user_shows_key(const Rules *rules, const Operation *operation, Value key, Value rest) {
    const UserModel *model = user_model(rules->model);
    uint32_t function = rules_function(rules, operation->f);
    bool does = false;
    for (size_t i = 0; key != VALUE_NIL && i < model->patterns.count; i++) {
        Value shape = declared_item(rules, DECLARED_PATTERNS, i);
        if (model->patterns.items[i].kind != PATTERN_SHAPE || model->patterns.items[i].function != function)
            continue;
        if (matches(rules->values, shape, operation->input))
            return false;
        does |= matches(rules->values, shape, rest);
    }
    return does;
}
