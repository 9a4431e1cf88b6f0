/* Reads a transaction's value: [[:append key element] [:r key list] ...]. */
#ifndef MODELS_LIST_APPEND_MICRO_OPS_H
#define MODELS_LIST_APPEND_MICRO_OPS_H

#include "models/model.h"

typedef struct {
    bool appends;
    Value key;
    Value value; /* the element, or the list that was read, which may be nil */
} ListOp;

/* Set `values`, and zero the rest. */
typedef struct {
    const Values *values;
    Value read_name, append_name; /* as last spelled, so that most micro-ops need no look at the text */
    ARRAY(ListOp) ops;            /* of the last operation that was read */
    bool changes_append;          /* its completion names another append than its invocation */
    bool no_memory;
} ListOpReader;

/* False if the value is no micro-op. What a read returned is not looked at. */
bool read_list_op(ListOpReader *reader, Value micro_op, ListOp *op);
/* Lists an operation's appends, and its reads if it succeeded. False if its value is not a transaction, or
 * without memory. */
bool read_list_ops(ListOpReader *reader, const Operation *operation);

/* Nil is the empty list. */
static inline void list_elements(const Values *values, Value list, Vector *elements) {
    if (!value_as_vector(values, list, elements))
        elements->count = 0;
}

/* The number of elements with which two lists both begin. */
size_t common_prefix(const Vector *a, const Vector *b);

/* A key's list under --initial. */
Value initial_list(const Rules *rules, Value key);

#endif
