#include "problem/timeline.h"

#include "base/index.h"

#include <string.h>

enum { MOST_TIMES_PER_ENTRY = 24 };

/* Gives every time a cell, and closes the gaps, with no branch to mispredict. False if two endpoints share
 * one.
 */
static bool scatter(Words *endpoints, const Problem *problem, Time first, size_t span, size_t expected) {
    Word *cells = endpoints->items;
    memset(cells, 0xff, span * sizeof *cells);
    const Entry *entry = problem->entries.items;
    for (Word i = 0, end = (Word)problem->entries.count; i < end; i++, entry++) {
        cells[entry->call - first] = 2 * i;
        cells[MIN((size_t)(entry_return(entry) - first), span)] = 2 * i + 1;
    }
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < span; i++) {
        Word moment = cells[i];
        cells[count] = moment;
        count += moment != NONE;
    }
    endpoints->count = count;
    return count == expected;
}

static void heap_push(uint64_t *heap, size_t count, uint64_t key) {
    for (; count && heap[(count - 1) / 2] > key; count = (count - 1) / 2)
        heap[count] = heap[(count - 1) / 2];
    heap[count] = key;
}

static uint64_t heap_pop(uint64_t *heap, size_t remaining) {
    uint64_t least = heap[0], key = heap[remaining];
    size_t hole = 0;
    for (size_t child = 1; child < remaining; hole = child, child = 2 * child + 1) {
        child += child + 1 < remaining && heap[child + 1] < heap[child];
        heap[hole] = heap[child];
    }
    heap_push(heap, hole, key);
    return least;
}

static bool merge(Timeline *timeline, const Problem *problem) {
    Words *endpoints = &timeline->endpoints;
    size_t open = 0;
    endpoints->count = 0;
    for (Word i = 0; i < problem->entries.count; i++) {
        const Entry *entry = &problem->entries.items[i];
        while (open && timeline->heap.items[0] >> 32 < entry->call)
            endpoints->items[endpoints->count++] = (Word)heap_pop(timeline->heap.items, --open);
        endpoints->items[endpoints->count++] = 2 * i;
        if (!ARRAY_RESERVE(timeline->heap, open + 1))
            return false;
        if (entry_returns(entry))
            heap_push(timeline->heap.items, open++, pair_key(entry->due, 2 * i + 1));
    }
    while (open)
        endpoints->items[endpoints->count++] = (Word)heap_pop(timeline->heap.items, --open);
    return true;
}

bool timeline_fill(Timeline *timeline, const Problem *problem) {
    Words *endpoints = &timeline->endpoints;
    const Entry *entries = problem->entries.items;
    size_t count = problem->entries.count, expected = count;
    endpoints->count = 0;
    if (!count)
        return true;
    Time end = entries[count - 1].call + 1;
    for (size_t i = 0; i < count; i++) {
        Time after = entry_return(&entries[i]) + 1; /* 0 for never */
        end = MAX(end, after);
        expected += after != 0;
    }
    size_t span = end - entries[0].call;
    bool crowded = span <= MOST_TIMES_PER_ENTRY * count;
    if (!ARRAY_RESERVE(*endpoints, MAX(crowded ? span + 1 : 0, expected)) ||
        !((crowded && scatter(endpoints, problem, entries[0].call, span, expected)) ||
          merge(timeline, problem)))
        return false;
    while (endpoints->count && !endpoint_returns(endpoints->items[endpoints->count - 1]))
        endpoints->count--;
    return true;
}

void timeline_free(Timeline *timeline) {
    ARRAY_FREE(timeline->endpoints);
    ARRAY_FREE(timeline->heap);
}
