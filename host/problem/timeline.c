/* The entries are in order of call already, so only the returns need sorting. There are two ways.
 *
 * The general one merges the calls with a heap of the returns that are pending. The fast one is for the usual
 * object, whose times are distinct and close together: it writes each endpoint at its time in an array, and
 * then closes the gaps. It has no branch that depends on the order, where the heap mispredicts about one for
 * each endpoint. tests/sweep/test_timeline.c holds both to a plain sort. */
#include "problem/timeline.h"

#include "base/index.h"

#include <assert.h>
#include <string.h>

enum { MOST_TIMES_PER_ENTRY = 24 }; /* in a sparser object, the array would cost more than the heap */

static Word call_endpoint(Word entry) { return 2 * entry; }
static Word return_endpoint(Word entry) { return 2 * entry + 1; }

/* The times lie within `span` of the first call, and `endpoints` has room for one more than that. False if
 * two endpoints have the same time, which shows as one overwriting the other. */
static bool sort_by_scattering(Words *endpoints, const Problem *problem, size_t span, size_t endpoint_count) {
    Word *cells = endpoints->items;
    memset(cells, 0xff, span * sizeof *cells); /* NONE */
    const Entry *entry = problem->entries.items;
    Time first = entry->call;
    for (Word i = 0, end = (Word)problem->entries.count; i < end; i++, entry++) {
        assert(entry->call - first < span);
        cells[entry->call - first] = call_endpoint(i);
        /* An entry that never returns writes to the spare cell after the span, which nothing reads. */
        cells[MIN((size_t)(entry_return(entry) - first), span)] = return_endpoint(i);
    }
    /* Every cell is copied down, but an empty one is not counted, so the next overwrites it. */
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < span; i++) {
        Word endpoint = cells[i];
        cells[count] = endpoint;
        count += endpoint != NONE;
    }
    endpoints->count = count;
    return count == endpoint_count;
}

/* A binary heap with the least key first. `count` is its size before the push. */
static void heap_push(uint64_t *heap, size_t count, uint64_t key) {
    for (; count && heap[(count - 1) / 2] > key; count = (count - 1) / 2)
        heap[count] = heap[(count - 1) / 2];
    heap[count] = key;
}

/* `remaining` is its size after the pop. The hole sinks all the way, and the last key rises from there. */
static uint64_t heap_pop(uint64_t *heap, size_t remaining) {
    uint64_t least = heap[0], key = heap[remaining];
    size_t hole = 0;
    for (size_t child = 1; child < remaining; hole = child, child = 2 * child + 1) {
        if (child + 1 < remaining && heap[child + 1] < heap[child])
            child++;
        heap[hole] = heap[child];
    }
    heap_push(heap, hole, key);
    return least;
}

/* A key in the heap is a return's time and then its endpoint. False without memory. */
static bool sort_by_merging(Timeline *timeline, const Problem *problem) {
    Words *endpoints = &timeline->endpoints;
    size_t open = 0;
    endpoints->count = 0;
    for (Word i = 0; i < problem->entries.count; i++) {
        const Entry *entry = &problem->entries.items[i];
        while (open && timeline->heap.items[0] >> 32 < entry->call)
            endpoints->items[endpoints->count++] = (Word)heap_pop(timeline->heap.items, --open);
        endpoints->items[endpoints->count++] = call_endpoint(i);
        if (!ARRAY_RESERVE(timeline->heap, open + 1))
            return false;
        if (entry_returns(entry))
            heap_push(timeline->heap.items, open++, pair_key(entry->due, return_endpoint(i)));
    }
    while (open)
        endpoints->items[endpoints->count++] = (Word)heap_pop(timeline->heap.items, --open);
    return true;
}

bool timeline_fill(Timeline *timeline, const Problem *problem) {
    Words *endpoints = &timeline->endpoints;
    const Entry *entries = problem->entries.items;
    size_t count = problem->entries.count, endpoint_count = count;
    endpoints->count = 0;
    if (!count)
        return true;
    Time last = entries[count - 1].call;
    for (size_t i = 0; i < count; i++) {
        assert(!i || entries[i - 1].call <= entries[i].call);
        assert(entries[i].call <= entry_return(&entries[i]));
        if (entry_returns(&entries[i])) {
            last = MAX(last, entries[i].due);
            endpoint_count++;
        }
    }
    size_t span = (size_t)(last - entries[0].call) + 1;
    bool is_dense = span <= MOST_TIMES_PER_ENTRY * count;
    if (!ARRAY_RESERVE(*endpoints, MAX(is_dense ? span + 1 : 0, endpoint_count)))
        return false;
    bool is_sorted = is_dense && sort_by_scattering(endpoints, problem, span, endpoint_count);
    if (!is_sorted && !sort_by_merging(timeline, problem))
        return false;
    while (endpoints->count && !endpoint_returns(endpoints->items[endpoints->count - 1]))
        endpoints->count--;
    return true;
}

void timeline_free(Timeline *timeline) {
    ARRAY_FREE(timeline->endpoints);
    ARRAY_FREE(timeline->heap);
}
