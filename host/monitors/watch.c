/* A span that still waits lies between two neighbouring clear moments. A new one splits that stretch in two,
 * and the spans across it both start in the left part and end in the right. Looking through the smaller part
 * only, no span is looked at more than log n times. */
#include "monitors/watch.h"

#include <string.h>

static bool index_spans(SpanIndex *index, Arena *arena, const Span *spans, uint32_t count, Moment end,
                        bool by_first) {
    size_t moments = (size_t)end + 3;
    index->spans = ALLOCATE(arena, Keyed, count);
    index->before = ALLOCATE(arena, uint32_t, moments);
    if (!index->spans || !index->before)
        return false;
    memset(index->before, 0, moments * sizeof *index->before);
    for (uint32_t i = 0; i < count; i++)
        if (spans[i].first != NO_INDEX)
            index->before[(by_first ? spans[i].first : spans[i].last) + 2]++;
    for (size_t moment = 1; moment < moments; moment++)
        index->before[moment] += index->before[moment - 1];
    for (uint32_t i = 0; i < count; i++)
        if (spans[i].first != NO_INDEX)
            index->spans[index->before[(by_first ? spans[i].first : spans[i].last) + 1]++] =
                keyed(by_first ? spans[i].last : spans[i].first, i);
    return true;
}

bool watch_start(Watch *watch, Arena *arena, const Span *spans, uint32_t count, Moment end) {
    watch->end = end;
    return index_spans(&watch->by_first, arena, spans, count, end, true) &&
           index_spans(&watch->by_last, arena, spans, count, end, false) &&
           moments_start(&watch->clear, arena, end, false);
}

static uint32_t spans_with_end_in(const SpanIndex *index, Span range) {
    return index->before[range.last + 1] - index->before[range.first];
}

static uint32_t collect(const SpanIndex *index, Span this_end, Span other_end, uint32_t *owners) {
    uint32_t count = 0;
    for (uint32_t i = index->before[this_end.first]; i < index->before[this_end.last + 1]; i++)
        if (key_of(index->spans[i]) >= other_end.first && key_of(index->spans[i]) <= other_end.last)
            owners[count++] = index_of(index->spans[i]);
    return count;
}

uint32_t watch_clear(Watch *watch, Moment moment, uint32_t *owners) {
    Moment previous = moments_previous(&watch->clear, moment);
    Moment next = moments_next(&watch->clear, moment);
    moments_insert(&watch->clear, moment);
    Span left = {previous == NO_INDEX ? 0 : previous + 1, moment};
    Span right = {moment, next == NO_INDEX ? watch->end : next - 1};
    if (spans_with_end_in(&watch->by_first, left) <= spans_with_end_in(&watch->by_last, right))
        return collect(&watch->by_first, left, right, owners);
    return collect(&watch->by_last, right, left, owners);
}
