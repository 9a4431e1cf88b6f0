/* The split of a history by object. */
#ifndef MODELS_OBJECTS_H
#define MODELS_OBJECTS_H

#include "base/index.h"
#include "models/keys.h"

/* The operations on one object, in order of call, with their history's times and without their keys. */
typedef struct {
    const Operation *operations;
    uint32_t count;
    Value key;          /* VALUE_ABSENT where there are no keys */
    bool inputs_copied; /* as in its History */
} Object;

/* What an encoder warns of. */
typedef struct {
    uint32_t changed_writes;      /* :ok completions that name another value than their invocation wrote */
    uint32_t repeated_reads;      /* reads of a set that have an element more than once */
    bool looks_like_transactions; /* a register's values are lists of reads and writes */
    bool is_unaudited;   /* it is invalid, but its model's reads could not all be checked: see audit.h */
    bool flattens_alike; /* two vectors that differ are the same words to a user's model */
} ModelWarnings;

static inline void model_warnings_add(ModelWarnings *sum, ModelWarnings more) {
    sum->changed_writes += more.changed_writes;
    sum->repeated_reads += more.repeated_reads;
    sum->is_unaudited |= more.is_unaudited;
    sum->flattens_alike |= more.flattens_alike;
    sum->looks_like_transactions |= more.looks_like_transactions;
}

/* Which operations belong to which object. Start with a zeroed struct; filling it again reuses its memory. */
typedef struct {
    const History *history;
    Keys keys, rival; /* as in a KeyReading */
    uint32_t object_count;
    Index index;  /* of keys, in order of first appearance */
    Words starts; /* where each object's operations begin in `order`, and then their number */
    Words order;  /* indices of the history's operations, by object */
} Split;

/* LINSWEEP_BAD_INPUT with a fault, if the history's keys are not as the rules have them. */
linsweep_status split_history(const Rules *rules, const History *history, Split *split, Fault *fault);
void split_free(Split *split);

/* How many operations split_object will copy to its buffer: none where the history is one object. */
static inline size_t split_buffer_size(const Split *split, uint32_t object) {
    return split->keys == KEYS_NONE ? 0 : split->starts.items[object + 1] - split->starts.items[object];
}

Object split_object(const Rules *rules, const Split *split, uint32_t object, Operation *buffer);

#endif
