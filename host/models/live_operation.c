#include "models/live_operation.h"

#include <string.h>

size_t count_called_before(const LiveOperations *operations, uint64_t event) {
    size_t low = 0, high = operations->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (operations->items[middle].call.event < event)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void remove_live_range(LiveOperations *operations, size_t from, size_t to) {
    if (from == to)
        return;
    memmove(operations->items + from, operations->items + to,
            (operations->count - to) * sizeof *operations->items);
    operations->count -= to - from;
}

/* It works from the end, where new operations nearly always belong. */
bool merge_live(LiveOperations *operations, const LiveOperation *more, size_t count) {
    size_t old = operations->count;
    if (!ARRAY_RESIZE(*operations, old + count))
        return false;
    LiveOperation *items = operations->items;
    while (count) {
        size_t place = old + count - 1;
        bool takes_old = old && items[old - 1].call.event > more[count - 1].call.event;
        items[place] = takes_old ? items[--old] : more[--count];
    }
    return true;
}

static int by_call(const void *a, const void *b) {
    uint64_t first = ((const LiveOperation *)a)->call.event, second = ((const LiveOperation *)b)->call.event;
    return (first > second) - (first < second);
}

void sort_live(LiveOperations *operations) {
    if (operations->count)
        qsort(operations->items, operations->count, sizeof *operations->items, by_call);
}
