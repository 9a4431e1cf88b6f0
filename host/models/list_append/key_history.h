/* All that an object's transactions do to one key, and the order of its appends that follows from that. */
#ifndef MODELS_LIST_APPEND_KEY_HISTORY_H
#define MODELS_LIST_APPEND_KEY_HISTORY_H

#include "models/dependencies.h"
#include "models/list_append/micro_ops.h"

/* A micro-op on the key. */
typedef struct {
    Word transaction; /* its node in the graph */
    Value value;      /* as in a ListOp */
    bool appends;
    /* Its transaction's appends to the key just before and after it: indices of accesses, or NONE. */
    Word previous, next;
    Word place; /* an append's position in the list, or NONE if no read has it. A read's length without
                 * its transaction's own appends */
} ListAccess;

/* A value that is appended to the key. */
typedef struct {
    Word append; /* an index of an access, whose transaction failed only if all that append this value did */
    Word copies; /* how many appends of it did not fail */
    Word sure;   /* how many succeeded */
    Word last_place; /* in the longest read, if it is there */
    Word seen;       /* how often the longest read has it */
} ListElement;

/* A position in the key's list. */
typedef struct {
    Word append; /* an index of an access; NONE in the initial list */
    Word reader; /* the first transaction to complete of those that read the list this far, or NONE */
    Word same;   /* the last position before it that has the same element, if there is one */
} ListVersion;

/* Filling it again reuses its memory. */
typedef struct {
    /* The caller's. */
    const Rules *rules;
    const Operation *operations; /* of the object */
    Word first;                  /* the node of the first of them */
    DependencyGraph *graph;
    Value key;
    ARRAY(ListAccess) accesses; /* by transaction in order of call, and in their own order within one */

    Index values; /* numbers the elements */
    ARRAY(ListElement) elements;
    ARRAY(ListVersion) versions; /* as many as the longest read has elements */
    size_t initial_length;
} KeyHistory;

/* Places the accesses and lists the versions. False if it cannot, and the graph then has the reason: an
 * anomaly, no memory, or unless it guesses, a value that is read and was appended twice. */
bool order_appends(KeyHistory *history);

static inline const Operation *operation_at(const KeyHistory *history, Word transaction) {
    return &history->operations[transaction - history->first];
}

/* Whether a transaction completed before another, which may be NONE. */
static inline bool completes_before(const KeyHistory *history, Word transaction, Word other) {
    return other == NONE ||
           operation_at(history, transaction)->completion < operation_at(history, other)->completion;
}

#endif
