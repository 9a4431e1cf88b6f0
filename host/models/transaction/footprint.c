#include "problem/footprint.h"
#include "models/transaction/operands.h"
#include "models/transaction/transaction.h"

#include <assert.h>

static bool add_pairs(Footprint *footprint, Word step, UseKind kind, const Word *pairs, Word count) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = footprint_add(footprint, (CellUse){step, kind, pairs[2 * i], pairs[2 * i + 1]});
    return ok;
}

/* A transaction locks what it will write, and one that committed has two steps. */
bool snapshot_footprint(const Problem *problem, Action action, Footprint *footprint) {
    assert(action.f != TRANSACTION_IMPOSSIBLE);
    const Word *words = problem->pool.items + action.a, *reads = words + TRANSACTION_PAIRS;
    const Word *writes = reads + 2 * (size_t)words[TRANSACTION_READS];
    footprint->steps = action.f == TRANSACTION_COMMITTED ? 2 : 1;
    return add_pairs(footprint, 0, USE_READ, reads, words[TRANSACTION_READS]) &&
           add_pairs(footprint, 0, USE_LOCK, writes, words[TRANSACTION_WRITES]) &&
           add_pairs(footprint, footprint->steps - 1, USE_WRITE, writes, words[TRANSACTION_WRITES]);
}

/* This runs for every transaction of a bulk check, so it has one loop. */
bool transaction_footprint(const Problem *problem, Action action, Footprint *footprint) {
    assert(action.f != TRANSACTION_IMPOSSIBLE);
    const Word *words = problem->pool.items + action.a, *pairs = words + TRANSACTION_PAIRS;
    size_t reads = words[TRANSACTION_READS], count = reads + words[TRANSACTION_WRITES];
    size_t first = footprint->uses.count;
    footprint->steps = 1;
    if (!ARRAY_RESIZE(footprint->uses, first + count))
        return false;
    for (size_t i = 0; i < count; i++)
        footprint->uses.items[first + i] =
            (CellUse){0, i < reads ? USE_READ : USE_WRITE, pairs[2 * i], pairs[2 * i + 1]};
    return true;
}
