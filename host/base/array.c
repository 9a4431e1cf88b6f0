#include "base/array.h"

#include <stdint.h>
#include <string.h>

enum { SMALLEST_CAPACITY = 16 };

static bool reallocate(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    void *block;
    memcpy(&block, items, sizeof block);
    block = realloc(block, wanted * item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = wanted;
    return true;
}

bool array_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    size_t grown = MAX(needed, MAX(*capacity + *capacity / 2, (size_t)SMALLEST_CAPACITY));
    return grown <= PTRDIFF_MAX / item_size && reallocate(items, capacity, grown, item_size);
}

void array_shrink(void *items, size_t *capacity, size_t count, size_t item_size) {
    size_t wanted = MAX(2 * count, (size_t)SMALLEST_CAPACITY);
    if (2 * wanted < *capacity)
        reallocate(items, capacity, wanted, item_size);
}
