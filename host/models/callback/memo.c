#include "models/callback/memo.h"

#include <stdlib.h>

enum { FIRST_CELLS = 1 << 10 };

static void put(MemoTable *table, uint64_t key, Answer answer) {
    size_t place = memo_home(table, key);
    while (atomic_load_explicit(&table->cells[place].key, memory_order_relaxed))
        place = (place + 1) & table->mask;
    table->cells[place].answer = answer;
    atomic_store_explicit(&table->cells[place].key, key, memory_order_release);
}

/* A reader that is still in the old table misses what is added later, and then looks again under the lock. */
static bool grow(Memo *memo, uint64_t most_bytes) {
    MemoTable *old = memo->table;
    size_t cells = old ? 2 * (old->mask + 1) : FIRST_CELLS, bytes = sizeof *old + cells * sizeof(MemoCell);
    MemoTable *table = memo->bytes + bytes <= most_bytes ? calloc(1, bytes) : NULL;
    if (!table)
        return false;
    table->outgrown = old;
    table->mask = cells - 1;
    for (size_t i = 0; old && i <= old->mask; i++) {
        uint64_t key = atomic_load_explicit(&old->cells[i].key, memory_order_relaxed);
        if (key)
            put(table, key, old->cells[i].answer);
    }
    memo->bytes += bytes;
    memo->table = table;
    return true;
}

bool memo_add(Memo *memo, uint64_t key, Answer answer, uint64_t most_bytes) {
    const MemoTable *table = memo->table;
    if ((!table || 3 * memo->count >= 2 * table->mask) && !grow(memo, most_bytes))
        return false;
    put(memo->table, key, answer);
    atomic_store_explicit(&memo->count, memo->count + 1, memory_order_relaxed);
    return true;
}

void memo_free(Memo *memo) {
    for (MemoTable *table = memo->table, *outgrown; table; table = outgrown) {
        outgrown = table->outgrown;
        free(table);
    }
}
