/* A set of gaps that finds the nearest member to any gap in a few steps. */
#ifndef MONITORS_GAP_SET_H
#define MONITORS_GAP_SET_H

#include "monitors/gaps.h"

#include <assert.h>

enum { GAPS_PER_WORD = 64, GAP_SET_LEVELS = 6 };

/* Level 0 has a bit for each gap. Each higher level has a bit for each word below, set if that is not
 * zero. */
typedef struct {
    uint64_t *levels[GAP_SET_LEVELS];
    unsigned height;
    Gap end;
} GapSet;

/* Makes a set for the gaps from 0 to `end`, with all of them or none. False without memory. */
bool gap_set_init(GapSet *set, Arena *arena, Gap end, bool full);
void gap_set_insert(GapSet *set, Gap gap);
void gap_set_erase(GapSet *set, Gap gap);
/* The nearest member in that direction, which may be `gap` itself; NO_INDEX if there is none. */
Gap gap_set_next(const GapSet *set, Gap gap);
Gap gap_set_previous(const GapSet *set, Gap gap);

static inline bool gap_set_contains(const GapSet *set, Gap gap) {
    assert(gap <= set->end);
    return set->levels[0][gap / GAPS_PER_WORD] >> gap % GAPS_PER_WORD & 1;
}

#endif
