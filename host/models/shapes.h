/* Whether values have the shapes that a model takes. */
#ifndef MODELS_SHAPES_H
#define MODELS_SHAPES_H

#include "models/keys.h"

/* Whether the model can read every operation, given keys of this form. If it cannot, `fault` gets the reason,
 * unless it is NULL or the reason lies in a key. Nothing is searched. */
bool shapes_fit(const Rules *rules, const History *history, Keys keys, Fault *fault);

typedef enum { MICRO_OP_READ, MICRO_OP_WRITE, MICRO_OP_UNKNOWN } MicroOpKind;

/* A micro-op's name is r, read, w or write, as a keyword or a string, in any letter case. */
MicroOpKind micro_op_kind(const Values *values, Value name);
bool is_append_name(const Values *values, Value name); /* the same for append, which is none of those */

/* Whether a value is one or more micro-ops, such as [[:r 0 nil] [:w 0 1]]. */
bool are_micro_ops(const Values *values, Value value);
/* The same, or [key v] where v is. */
bool looks_like_transaction(const Values *values, Value value);

/* Whether `wanted` is the value, or any part of it. */
bool value_mentions(const Values *values, Value value, Value wanted);

#endif
