/* Numbers distinct keys from 0, in order of first appearance. A zeroed index is empty. Running out of memory
 * sets `failed`, after which new keys get the number 0. */
#ifndef BASE_INDEX_H
#define BASE_INDEX_H

#include "base/array.h"

#include <stdint.h>

#define INDEX_MISSING UINT32_MAX

typedef struct {
    ARRAY(uint64_t) keys;  /* by number */
    ARRAY(uint32_t) cells; /* a number plus one, or 0 */
    bool failed;
} Index;

uint32_t index_add(Index *index, uint64_t key);
uint32_t index_find(const Index *index, uint64_t key);
void index_clear(Index *index);
void index_free(Index *index);

static inline uint64_t pair_key(uint32_t first, uint32_t second) { return (uint64_t)first << 32 | second; }
void sort_keys(uint64_t *keys, size_t count);

#endif
