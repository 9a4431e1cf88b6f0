/* A hash table that numbers distinct keys from 0, in order of first appearance. A zeroed index is empty.
 * Running out of memory sets `failed`, and a key that could not be added gets the number 0. */
#ifndef BASE_INDEX_H
#define BASE_INDEX_H

#include "base/array.h"

#include <stdint.h>

#define INDEX_MISSING UINT32_MAX

typedef struct {
    ARRAY(uint64_t) keys;  /* by number */
    ARRAY(uint32_t) cells; /* open addressing: a key's number plus one, or 0 if the cell is free */
    bool failed;
} Index;

/* These two are only for index_add, which is inline for speed. */
bool index_grow(Index *index);

static inline uint32_t *index_cell(const Index *index, uint64_t key) {
    size_t mask = index->cells.count - 1;
    size_t place = (size_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 32) & mask;
    while (index->cells.items[place] && index->keys.items[index->cells.items[place] - 1] != key)
        place = (place + 1) & mask;
    return &index->cells.items[place];
}

/* Returns the key's number. */
static inline uint32_t index_add(Index *index, uint64_t key) {
    if (2 * index->keys.count >= index->cells.count && !index_grow(index))
        return 0;
    uint32_t *cell = index_cell(index, key);
    if (!*cell) {
        index->keys.items[index->keys.count++] = key;
        *cell = (uint32_t)index->keys.count;
    }
    return *cell - 1;
}

uint32_t index_find(const Index *index, uint64_t key); /* or INDEX_MISSING */
void index_clear(Index *index);
void index_free(Index *index);

static inline uint64_t pair_key(uint32_t first, uint32_t second) { return (uint64_t)first << 32 | second; }
void sort_keys(uint64_t *keys, size_t count);

#endif
