/* Time, reduced to what order depends on. A gap is the time between a call and a completion that directly
 * follows it. Between any other two events, all that is open is also open in a gap nearby, so a linearization
 * can put every operation in a gap. */
#ifndef MONITORS_GAPS_H
#define MONITORS_GAPS_H

#include "monitors/keyed.h"
#include "monitors/monitor.h"

/* Gaps are numbered in order. There are two more: gap 0 precedes every event, and the last, the end, follows
 * every completion. */
typedef uint32_t Gap;

/* Consecutive gaps, with both ends included. */
typedef struct {
    Gap first, last;
} GapRange;

/* The completed accesses, keyed and sorted by completion. NULL without memory. */
Keyed *completions_in_order(Arena *arena, Accesses accesses, uint32_t *count);

/* For each access, the gaps in which it is open. A crashed one is open until the end. NULL without memory. */
GapRange *open_ranges(Arena *arena, Accesses accesses, Gap *end);

#endif
