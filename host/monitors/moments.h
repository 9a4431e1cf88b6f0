/* Time, reduced to what order depends on. A moment is a gap that has a call on its left and a completion on
 * its right. Whatever can happen in another gap can happen in a moment beside it, where more is open. */
#ifndef MONITORS_MOMENTS_H
#define MONITORS_MOMENTS_H

#include "monitors/keyed.h"
#include "monitors/monitor.h"

/* Moment 0 precedes every event. The last one, the end, follows every completion. */
typedef uint32_t Moment;

/* The moments at which an access is open, both included. */
typedef struct {
    Moment first, last;
} Span;

/* The completed accesses under their completions, in order; NULL without memory. */
Keyed *completions_in_order(Arena *arena, Accesses accesses, uint32_t *count);

/* The span of each access; NULL without memory. */
Span *spans_of(Arena *arena, Accesses accesses, Moment *end);

/* A tree of 64-bit words, in which each bit says whether the word below it has any. */
enum { MOMENT_SET_LEVELS = 6 };
typedef struct {
    uint64_t *levels[MOMENT_SET_LEVELS];
    unsigned height;
} MomentSet;

/* Makes a set that is empty, or holds all from 0 to `end`. False without memory. */
bool moments_start(MomentSet *set, Arena *arena, Moment end, bool full);
void moments_insert(MomentSet *set, Moment moment);
void moments_erase(MomentSet *set, Moment moment);
/* The nearest member, which may be `moment` itself; NO_INDEX if there is none. */
Moment moments_next(const MomentSet *set, Moment moment);
Moment moments_previous(const MomentSet *set, Moment moment);

static inline bool moments_contain(const MomentSet *set, Moment moment) {
    return set->levels[0][moment / 64] >> moment % 64 & 1;
}

#endif
