#include "base/index.h"

#include <string.h>

enum { FEWEST_CELLS = 64 };

static uint32_t *cell_of(const Index *index, uint64_t key) {
    size_t mask = index->cells.count - 1;
    size_t place = (size_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 32) & mask;
    while (index->cells.items[place] && index->keys.items[index->cells.items[place] - 1] != key)
        place = (place + 1) & mask;
    return &index->cells.items[place];
}

static bool grow(Index *index) {
    size_t size = MAX(2 * index->cells.count, (size_t)FEWEST_CELLS);
    if (!ARRAY_RESERVE(index->keys, size / 2) || !ARRAY_RESIZE(index->cells, size))
        return false;
    memset(index->cells.items, 0, size * sizeof *index->cells.items);
    for (size_t i = 0; i < index->keys.count; i++)
        *cell_of(index, index->keys.items[i]) = (uint32_t)i + 1;
    return true;
}

uint32_t index_add(Index *index, uint64_t key) {
    if (2 * index->keys.count >= index->cells.count && !grow(index)) {
        index->failed = true;
        return 0;
    }
    uint32_t *cell = cell_of(index, key);
    if (!*cell) {
        index->keys.items[index->keys.count++] = key;
        *cell = (uint32_t)index->keys.count;
    }
    return *cell - 1;
}

uint32_t index_find(const Index *index, uint64_t key) {
    return index->cells.count ? *cell_of(index, key) - 1 : INDEX_MISSING;
}

void index_clear(Index *index) {
    index->keys.count = index->cells.count = 0;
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
