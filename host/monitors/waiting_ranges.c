/* A range that still waits lies between two neighbouring free gaps. A newly free gap splits that stretch in
 * two, and the ranges that contain it start in the left part and end in the right. They can be found from
 * either side, so only the side with fewer ends is searched, and no range is looked at more than log n
 * times. */
#include "monitors/waiting_ranges.h"

#include <string.h>

/* A counting sort. The counts start two places up: summing them takes one place, and filling in the other. */
static bool index_ranges(RangeIndex *index, Arena *arena, const GapRange *ranges, uint32_t count, Gap end,
                         bool by_first) {
    size_t gaps = (size_t)end + 3;
    index->ranges = ALLOCATE(arena, Keyed, count);
    index->before = ALLOCATE(arena, uint32_t, gaps);
    if (!index->ranges || !index->before)
        return false;
    memset(index->before, 0, gaps * sizeof *index->before);
    for (uint32_t i = 0; i < count; i++)
        if (ranges[i].first != NO_INDEX)
            index->before[(by_first ? ranges[i].first : ranges[i].last) + 2]++;
    for (size_t gap = 1; gap < gaps; gap++)
        index->before[gap] += index->before[gap - 1];
    for (uint32_t i = 0; i < count; i++)
        if (ranges[i].first != NO_INDEX)
            index->ranges[index->before[(by_first ? ranges[i].first : ranges[i].last) + 1]++] =
                keyed(by_first ? ranges[i].last : ranges[i].first, i);
    return true;
}

bool waiting_ranges_init(WaitingRanges *waiting, Arena *arena, const GapRange *ranges, uint32_t count,
                         Gap end) {
    return index_ranges(&waiting->by_first, arena, ranges, count, end, true) &&
           index_ranges(&waiting->by_last, arena, ranges, count, end, false) &&
           gap_set_init(&waiting->free_gaps, arena, end, false);
}

static uint32_t count_ending_in(const RangeIndex *index, GapRange range) {
    return index->before[range.last + 1] - index->before[range.first];
}

/* The ranges with their sorted end within `this_end`, and their other end within `other_end`. */
static uint32_t collect(const RangeIndex *index, GapRange this_end, GapRange other_end, uint32_t *owners) {
    uint32_t count = 0;
    for (uint32_t i = index->before[this_end.first]; i < index->before[this_end.last + 1]; i++)
        if (key_of(index->ranges[i]) >= other_end.first && key_of(index->ranges[i]) <= other_end.last)
            owners[count++] = index_of(index->ranges[i]);
    return count;
}

uint32_t waiting_ranges_free_gap(WaitingRanges *waiting, Gap gap, uint32_t *owners) {
    Gap previous = gap_set_previous(&waiting->free_gaps, gap);
    Gap next = gap_set_next(&waiting->free_gaps, gap);
    gap_set_insert(&waiting->free_gaps, gap);
    GapRange left = {previous == NO_INDEX ? 0 : previous + 1, gap};
    GapRange right = {gap, next == NO_INDEX ? waiting->free_gaps.end : next - 1};
    if (count_ending_in(&waiting->by_first, left) <= count_ending_in(&waiting->by_last, right))
        return collect(&waiting->by_first, left, right, owners);
    return collect(&waiting->by_last, right, left, owners);
}
