/* A priority queue of distinct values is linearizable exactly when each removal is open in a gap that no
 * lesser value occupies (Lee and Mathur, arXiv 2410.04581). So go through the values from the least, and
 * erase the gaps that each occupies from the set of free ones. An empty result counts as greater than them
 * all. An unordered queue is the same, except that only the empty results need a free gap. */
#include "monitors/container.h"
#include "monitors/gap_set.h"

static void erase_occupied(GapSet *set, const Lifetime *lifetime) {
    if (!occupies_gaps(lifetime) || is_empty_result(lifetime))
        return;
    for (Gap gap = gap_set_next(set, lifetime->add.last + 1); gap < lifetime->removal.first;
         gap = gap_set_next(set, gap))
        gap_set_erase(set, gap);
}

/* `usable[i].first` is the gap in which lifetime i ends. Within a gap, values leave from the least, and then
 * others arrive. A value that does both is added just before it is removed. */
static void place_steps(Container *container, const GapRange *usable) {
    for (uint32_t i = 0; i < container->lifetime_count; i++) {
        if (usable[i].first <= container->lifetimes[i].add.last)
            place_step(container, container->lifetimes[i].adder, usable[i].first);
        place_step(container, container->lifetimes[i].remover, usable[i].first);
    }
    for (uint32_t i = 0; i < container->lifetime_count; i++)
        if (usable[i].first > container->lifetimes[i].add.last)
            place_step(container, container->lifetimes[i].adder, container->lifetimes[i].add.last);
}

/* `usable[i]` runs from the first to the last free gap of lifetime i's removal. An unmatched value that is
 * inside by the first of those, for a greater value, must be gone by the last. Going down from the greatest
 * value, a Fenwick tree over first gaps, counted back from the end, keeps the earliest last gap. */
static bool set_deadlines(Container *container, Arena *arena, const GapRange *usable) {
    if (container->unmatched_count == 0)
        return true;
    Gap end = container->end;
    Gap *earliest = no_indices(arena, end + 1);
    if (!earliest)
        return false;
    for (uint32_t i = container->lifetime_count; i-- > 0;) {
        Lifetime *lifetime = &container->lifetimes[i];
        if (lifetime->is_unmatched) {
            assert(lifetime->add.last < end);
            lifetime->deadline = end;
            for (uint32_t node = end - lifetime->add.last - 1; node > 0; node &= node - 1)
                lifetime->deadline = MIN(lifetime->deadline, earliest[node]);
        } else {
            GapRange range = usable[i];
            for (uint32_t node = end - range.first; node <= end && earliest[node] > range.last;
                 node += node & -node)
                earliest[node] = range.last;
        }
    }
    return true;
}

MonitorVerdict check_priority_queue(Container *container, Arena *arena) {
    GapSet free_gaps;
    GapSet free_of_matched; /* the gaps that would be free without the unmatched values */
    GapRange *usable = ALLOCATE(arena, GapRange, container->lifetime_count);
    if (!usable || !gap_set_init(&free_gaps, arena, container->end, true) ||
        !gap_set_init(&free_of_matched, arena, container->end, true))
        return MONITOR_UNDECIDED;
    MonitorVerdict verdict = MONITOR_VALID;
    for (uint32_t i = 0; i < container->lifetime_count; i++) {
        const Lifetime *lifetime = &container->lifetimes[i];
        GapRange removal = lifetime->removal;
        usable[i] =
            (GapRange){gap_set_next(&free_gaps, removal.first), gap_set_previous(&free_gaps, removal.last)};
        if (usable[i].first > removal.last) {
            /* If only unmatched values are in the way, go on, so that they get deadlines. */
            Gap latest = gap_set_previous(&free_of_matched, removal.last);
            if (latest < removal.first)
                return MONITOR_INVALID;
            usable[i] = (GapRange){latest, latest};
            verdict = MONITOR_INVALID;
        }
        erase_occupied(&free_gaps, lifetime);
        if (!lifetime->is_unmatched)
            erase_occupied(&free_of_matched, lifetime);
    }
    if (verdict == MONITOR_VALID)
        place_steps(container, usable);
    return set_deadlines(container, arena, usable) ? verdict : MONITOR_UNDECIDED;
}

MonitorVerdict check_unordered_queue(Container *container, Arena *arena) {
    GapSet free_gaps;
    GapRange *usable = ALLOCATE(arena, GapRange, container->lifetime_count);
    if (!usable || !gap_set_init(&free_gaps, arena, container->end, true))
        return MONITOR_UNDECIDED;
    for (uint32_t i = 0; i < container->lifetime_count; i++) {
        const Lifetime *lifetime = &container->lifetimes[i];
        usable[i] = lifetime->removal;
        if (is_empty_result(lifetime))
            usable[i].first = gap_set_next(&free_gaps, lifetime->removal.first);
        if (usable[i].first > lifetime->removal.last)
            return MONITOR_INVALID;
        erase_occupied(&free_gaps, lifetime);
    }
    place_steps(container, usable);
    return MONITOR_VALID;
}
