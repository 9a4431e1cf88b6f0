/* A key and an index packed in one word, and the two ways in which the monitors put such words in order. */
#ifndef MONITORS_KEYED_H
#define MONITORS_KEYED_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

#define NO_INDEX UINT32_MAX
#define ALLOCATE(arena, Type, count) ((Type *)arena_allocate(arena, (size_t)(count) * sizeof(Type)))

typedef uint64_t Keyed;

static inline Keyed keyed(uint32_t key, uint32_t index) { return (Keyed)key << 32 | index; }
static inline uint32_t key_of(Keyed item) { return (uint32_t)(item >> 32); }
static inline uint32_t index_of(Keyed item) { return (uint32_t)item; }

/* Sorts by key. Items with equal keys keep their order. False without memory. */
bool keyed_sort(Keyed *items, size_t count);

/* A binary heap, whose least item is items[0]. Its owner allocates `items`, for as many as it will ever
 * hold. */
typedef struct {
    Keyed *items;
    size_t count;
} KeyedHeap;

void keyed_heap_push(KeyedHeap *heap, Keyed item);
Keyed keyed_heap_pop(KeyedHeap *heap);

/* `count` times NO_INDEX, or NULL without memory. */
uint32_t *no_indices(Arena *arena, size_t count);

#endif
