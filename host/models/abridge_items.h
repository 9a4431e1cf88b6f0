/* Abridging for a model whose state is items.
 *
 * Take an item's addition and its removal out of a valid order, with whatever looked at the item, and a valid
 * order is left. So operations that were called before the cut and only look are dropped. And if at some
 * event before the cut a value has been removed as often as it may have been added, and no operation on it is
 * under way, then those additions and removals are each other's, and are dropped too. */
#ifndef MODELS_ABRIDGE_ITEMS_H
#define MODELS_ABRIDGE_ITEMS_H

#include "models/summarizer.h"

/* What an operation that did not fail does. */
typedef struct {
    enum { ITEMS_SEEN, ITEMS_ADDED, ITEMS_REMOVED, ITEMS_UNKNOWN /* a crashed removal */ } kind;
    Value items; /* one item, or a vector of them */
    bool is_vector;
    bool input_counts; /* its input is the most that it may remove */
} ItemAccess;

typedef ItemAccess DescribeItemAccess(const Summarizing *work, const LiveOperation *live);

/* As a summarizer's `abridge`. The initial items are those of the rules. */
uint64_t abridge_items(Summarizing *work, LiveOperations *operations, uint64_t cut,
                       DescribeItemAccess *describe);

#endif
