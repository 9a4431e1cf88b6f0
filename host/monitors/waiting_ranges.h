/* Ranges of gaps, each of which waits until one of its gaps becomes free. */
#ifndef MONITORS_WAITING_RANGES_H
#define MONITORS_WAITING_RANGES_H

#include "monitors/gap_set.h"

/* The ranges, sorted by one of their ends. */
typedef struct {
    Keyed *ranges;    /* each range's number, keyed by its other end */
    uint32_t *before; /* by gap: how many ranges have that end in an earlier gap */
} RangeIndex;

typedef struct {
    RangeIndex by_first, by_last;
    GapSet free_gaps;
} WaitingRanges;

/* No gap is free at first. A range whose first gap is NO_INDEX is left out. False without memory. */
bool waiting_ranges_init(WaitingRanges *waiting, Arena *arena, const GapRange *ranges, uint32_t count,
                         Gap end);

/* Frees a gap that was not free. Writes to `owners` the numbers of the ranges that had no free gap until now,
 * and returns how many. */
uint32_t waiting_ranges_free_gap(WaitingRanges *waiting, Gap gap, uint32_t *owners);

#endif
