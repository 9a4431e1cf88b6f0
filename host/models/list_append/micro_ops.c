#include "models/list_append/micro_ops.h"

#include "models/shapes.h"

#include <string.h>

static bool learn_name(ListOpReader *reader, Value name) {
    if (is_append_name(reader->values, name))
        reader->append_name = name;
    else if (micro_op_kind(reader->values, name) == MICRO_OP_READ)
        reader->read_name = name;
    else
        return false;
    return true;
}

bool read_list_op(ListOpReader *reader, Value micro_op, ListOp *op) {
    Vector parts;
    if (!value_as_vector(reader->values, micro_op, &parts) || parts.count != 3)
        return false;
    Value name = parts.items[0];
    bool is_known = name != VALUE_NIL && (name == reader->read_name || name == reader->append_name);
    if (!is_known && !learn_name(reader, name))
        return false;
    *op = (ListOp){name == reader->append_name, parts.items[1], parts.items[2]};
    return true;
}

static bool is_same_append(ListOpReader *reader, Value micro_op, ListOp append) {
    ListOp op;
    return read_list_op(reader, micro_op, &op) && op.appends && op.key == append.key &&
           op.value == append.value;
}

bool read_list_ops(ListOpReader *reader, const Operation *operation) {
    const Values *values = reader->values;
    bool succeeded = operation->outcome == OUTCOME_OK;
    reader->ops.count = 0;
    reader->changes_append = false;
    Vector done, asked;
    /* A transaction that is named a read may give its micro-ops only when it completes. */
    if (!value_as_vector(values, value_used(operation), &done))
        return !succeeded && operation->input == VALUE_NIL &&
               micro_op_kind(values, operation->f) == MICRO_OP_READ;
    list_elements(values, operation->input, &asked);
    reader->no_memory |= !ARRAY_RESERVE(reader->ops, done.count);
    for (size_t i = 0; i < done.count; i++) {
        ListOp op;
        if (reader->no_memory || !read_list_op(reader, done.items[i], &op))
            return false;
        if (op.appends)
            reader->changes_append |= i >= asked.count || (asked.items[i] != done.items[i] &&
                                                           !is_same_append(reader, asked.items[i], op));
        else if (!succeeded)
            continue;
        else if (op.value != VALUE_NIL && value_kind(values, op.value) != KIND_VECTOR)
            return false;
        reader->ops.items[reader->ops.count++] = op;
    }
    return true;
}

size_t common_prefix(const Vector *a, const Vector *b) {
    size_t most = MIN(a->count, b->count), length = 0;
    if (!most || a->items == b->items || memcmp(a->items, b->items, most * sizeof(Value)) == 0)
        return most;
    while (a->items[length] == b->items[length])
        length++;
    return length;
}

/* A map's entries are sorted by the words of their keys. */
Value initial_list(const Rules *rules, Value key) {
    Value map = initial_or_nil(rules);
    for (size_t low = 0, high = value_count(rules->values, map) / 2; low < high;) {
        size_t middle = low + (high - low) / 2;
        Value found = value_item(rules->values, map, 2 * middle);
        if (found == key)
            return value_item(rules->values, map, 2 * middle + 1);
        if (found < key)
            low = middle + 1;
        else
            high = middle;
    }
    return VALUE_NIL;
}
