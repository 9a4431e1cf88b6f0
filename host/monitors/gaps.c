#include "monitors/gaps.h"

#include <assert.h>

Keyed *completions_in_order(Arena *arena, Accesses accesses, uint32_t *count) {
    Keyed *completions = ALLOCATE(arena, Keyed, accesses.count);
    if (!completions)
        return NULL;
    *count = 0;
    for (uint32_t i = 0; i < accesses.count; i++)
        if (accesses.accesses[i].completion != TIME_NEVER)
            completions[(*count)++] = keyed(accesses.accesses[i].completion, i);
    return keyed_sort(completions, *count) ? completions : NULL;
}

GapRange *open_ranges(Arena *arena, Accesses accesses, Gap *end) {
    uint32_t completed;
    const Keyed *completions = completions_in_order(arena, accesses, &completed);
    GapRange *ranges = ALLOCATE(arena, GapRange, accesses.count);
    if (!completions || !ranges)
        return NULL;
    Gap now = 0;
    uint32_t called = 0;
    for (uint32_t i = 0; i < completed; i++) {
        Gap next = now + 1; /* there is a new gap only if something was called since the last completion */
        while (called < accesses.count && accesses.accesses[called].call < key_of(completions[i]))
            ranges[called++].first = now = next;
        assert(index_of(completions[i]) < called);
        ranges[index_of(completions[i])].last = now;
    }
    *end = now + 1;
    for (; called < accesses.count; called++)
        ranges[called].first = *end;
    for (uint32_t i = 0; i < accesses.count; i++)
        if (accesses.accesses[i].completion == TIME_NEVER)
            ranges[i].last = *end;
    return ranges;
}
