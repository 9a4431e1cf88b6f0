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

/* Under snapshot isolation a transaction locks what it will write, and one that committed has two steps. */
static bool list_uses(const Problem *problem, Action action, bool takes_snapshot, Footprint *footprint) {
    assert(action.f != TRANSACTION_IMPOSSIBLE);
    const Word *words = problem->pool.items + action.a, *reads = words + TRANSACTION_PAIRS;
    const Word *writes = reads + 2 * (size_t)words[TRANSACTION_READS];
    footprint->steps = takes_snapshot && action.f == TRANSACTION_COMMITTED ? 2 : 1;
    return add_pairs(footprint, 0, USE_READ, reads, words[TRANSACTION_READS]) &&
           add_pairs(footprint, 0, USE_LOCK, writes, takes_snapshot ? words[TRANSACTION_WRITES] : 0) &&
           add_pairs(footprint, footprint->steps - 1, USE_WRITE, writes, words[TRANSACTION_WRITES]);
}

bool transaction_footprint(const Problem *problem, Action action, Footprint *footprint) {
    return list_uses(problem, action, false, footprint);
}

bool snapshot_footprint(const Problem *problem, Action action, Footprint *footprint) {
    return list_uses(problem, action, true, footprint);
}
