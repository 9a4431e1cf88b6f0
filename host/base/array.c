#include "base/array.h"

#include <stdint.h>
#include <string.h>

enum { SMALLEST_CAPACITY = 16 };

bool array_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
    size_t grown = MAX(needed, MAX(*capacity + *capacity / 2, (size_t)SMALLEST_CAPACITY));
    if (grown > PTRDIFF_MAX / item_size)
        return false;
    void *block;
    memcpy(&block, items, sizeof block);
    block = realloc(block, grown * item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}
