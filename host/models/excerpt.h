/* An excerpt is some of a task's operations, with the order that the condition puts them in. A counterexample
 * is a small excerpt.
 *
 * Excerpts are made only by changes that cannot turn a valid history invalid. So if an excerpt is invalid,
 * that is a reason why the whole task is. */
#ifndef MODELS_EXCERPT_H
#define MODELS_EXCERPT_H

#include "models/model.h"

/* An operation of a task: the index of its object, and its index there. */
typedef struct {
    uint32_t object, operation;
} OperationId;

/* How an entry differs from the operation as it was read. */
enum {
    CHANGE_WEAKENED = 1 << 0, /* it completed, but counts as crashed */
    CHANGE_NARROWED = 1 << 1, /* its value leaves out some keys or elements */
    CHANGE_ABRIDGED = 1 << 2, /* it stands for the state that the operations up to it reach */
};

typedef struct {
    Operation operation;
    OperationId id;
    /* One entry must take effect before another if they are of one group and it ends before the other begins.
     * Under sequential consistency each process is a group, and otherwise there is only one. The times are
     * the operation's own, or under quiescent consistency those of its busy period. */
    Value group;
    Time begin, end;
    uint8_t changes;
    bool only_reads; /* although its function does not say so */
    bool has_failed; /* and is here as if it had crashed, which no counterexample's entry is */

    /* The shrinker's notes: see explain/shrink/support.h. */
    bool wanted;             /* it stays for its own sake, and not only because another depends on it */
    bool misses_older_write; /* it might have seen an older value, had that not been overwritten */
    bool is_evidence;        /* it wrote such an older value, or overwrote it */
} ExcerptEntry;

typedef ARRAY(ExcerptEntry) Excerpt; /* in order of call */

static inline bool has_one_group(const Rules *rules) { return rules->condition != CONDITION_SEQUENTIAL; }
static inline bool is_crashed(const ExcerptEntry *entry) { return entry->operation.outcome == OUTCOME_INFO; }

static inline bool precedes(const ExcerptEntry *a, const ExcerptEntry *b) {
    return a->end < b->begin && a->group == b->group;
}

/* The operation must have failed, or be one of the model's. */
static inline bool changes_nothing(const Rules *rules, const Operation *operation) {
    return operation->outcome == OUTCOME_FAIL || function_of(rules, operation)->reads_only;
}

#endif
