/* Reads one history as `explain` does. */
#ifndef TESTS_EXPLAIN_FETCHED_H
#define TESTS_EXPLAIN_FETCHED_H

#include "support.h"

#include "explain/fetch.h"

/* The caller frees the batch. Several paths are merged. */
static inline const History *fetched(const char *const *paths, size_t count, uint64_t memory, Batch *batch) {
    static const atomic_bool never;
    Options options = {.merge = count > 1, .memory = memory};
    assert_int_equal(fetch_history(&options, paths, count, &never, batch, NULL), LINSWEEP_OK);
    assert_null(batch->histories.items->error);
    return batch->histories.items;
}

#endif
