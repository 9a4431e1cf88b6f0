#include "base/index.h"

#include <assert.h>
#include <string.h>

enum { FEWEST_CELLS = 64, MOST_KEPT_CELLS = 2048 };

bool index_grow(Index *index) {
    size_t size =
        MAX((index->cells.count < MOST_KEPT_CELLS / 2 ? 4 : 2) * index->cells.count, (size_t)FEWEST_CELLS);
    if (!ARRAY_RESERVE(index->keys, size / 2) || !ARRAY_RESIZE(index->cells, size)) {
        index->failed = true;
        return false;
    }
    memset(index->cells.items, 0, size * sizeof *index->cells.items);
    for (size_t i = 0; i < index->keys.count; i++)
        *index_cell(index, index->keys.items[i]) = (uint32_t)i + 1;
    assert((size & (size - 1)) == 0 && 2 * index->keys.count < size); /* so every probe ends */
    return true;
}

uint32_t index_find(const Index *index, uint64_t key) {
    return index->cells.count ? *index_cell(index, key) - 1 : INDEX_MISSING;
}

/* The next use is likely to have about as many keys, so a small table keeps its size. */
void index_clear(Index *index) {
    if (index->cells.count > MOST_KEPT_CELLS)
        index->cells.count = 0;
    if (index->cells.count && index->keys.count)
        memset(index->cells.items, 0, index->cells.count * sizeof *index->cells.items);
    index->keys.count = 0;
    index->failed = false;
}

void index_free(Index *index) {
    ARRAY_FREE(index->keys);
    ARRAY_FREE(index->cells);
    index->failed = false;
}

static int by_key(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

void sort_keys(uint64_t *keys, size_t count) {
    if (count)
        qsort(keys, count, sizeof *keys, by_key);
}
