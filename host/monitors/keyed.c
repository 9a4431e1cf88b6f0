#include "monitors/keyed.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_ITEMS = 96, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, KEY_BITS = 32 };

static void insertion_sort(Keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        Keyed item = items[i];
        size_t at = i;
        for (; at > 0 && key_of(items[at - 1]) > key_of(item); at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static void sort_by_digit(const Keyed *from, Keyed *to, size_t count, unsigned shift) {
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(key_of(from[i]) >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(key_of(from[i]) >> shift) % DIGITS]++] = from[i];
}

/* A radix sort from the lowest digit, which stops at the highest in which any two keys differ. */
bool keyed_sort(Keyed *items, size_t count) {
    if (count <= FEW_ITEMS) {
        insertion_sort(items, count);
        return true;
    }
    Keyed *spare = malloc(count * sizeof *spare);
    if (!spare)
        return false;
    uint32_t varying = 0;
    for (size_t i = 0; i < count; i++)
        varying |= key_of(items[i] ^ items[0]);
    Keyed *sorted = items;
    for (unsigned shift = 0; shift < KEY_BITS && varying >> shift; shift += DIGIT_BITS) {
        Keyed *other = sorted == items ? spare : items;
        sort_by_digit(sorted, other, count, shift);
        sorted = other;
    }
    if (sorted != items)
        memcpy(items, sorted, count * sizeof *items);
    free(spare);
    return true;
}

void keyed_heap_push(KeyedHeap *heap, Keyed item) {
    size_t at = heap->count++;
    for (; at > 0 && heap->items[(at - 1) / 2] > item; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
}

Keyed keyed_heap_pop(KeyedHeap *heap) {
    assert(heap->count > 0);
    Keyed *items = heap->items;
    Keyed least = items[0];
    Keyed item = items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; child = 2 * at + 1) {
        if (child + 1 < heap->count && items[child + 1] < items[child])
            child++;
        if (items[child] >= item)
            break;
        items[at] = items[child];
        at = child;
    }
    items[at] = item;
    return least;
}

uint32_t *no_indices(Arena *arena, size_t count) {
    uint32_t *indices = ALLOCATE(arena, uint32_t, count);
    for (size_t i = 0; indices && i < count; i++)
        indices[i] = NO_INDEX;
    return indices;
}
