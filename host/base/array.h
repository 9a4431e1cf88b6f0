/* Growable arrays. A zeroed array is empty. If growth fails, the array stays as it was. */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define ARRAY(Type)                                                                                          \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

/* For the macros below. `items` is the address of the array's pointer. */
bool array_grow(void *items, size_t *capacity, size_t needed, size_t item_size);
void array_shrink(void *items, size_t *capacity, size_t count, size_t item_size);

/* These evaluate their arguments more than once. Those that can allocate are false without memory. */
#define ARRAY_RESERVE(array, needed)                                                                         \
    ((needed) <= (array).capacity ||                                                                         \
     array_grow(&(array).items, &(array).capacity, (needed), sizeof *(array).items))
#define ARRAY_RESIZE(array, size) (ARRAY_RESERVE(array, size) && ((array).count = (size), true))
#define ARRAY_PUSH(array, ...)                                                                               \
    (ARRAY_RESERVE(array, (array).count + 1) &&                                                              \
     ((array).items[(array).count] = (__VA_ARGS__), (array).count++, true))
/* Gives back memory if the array uses less than a quarter of it. */
#define ARRAY_SHRINK(array)                                                                                  \
    array_shrink(&(array).items, &(array).capacity, (array).count, sizeof *(array).items)
#define ARRAY_FREE(array) (free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

#define LENGTH(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

#endif
