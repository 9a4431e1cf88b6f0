/* A priority queue of distinct values is linearizable exactly when each removal holds a moment that lies in
 * the core of no lesser value (Lee and Mathur, arXiv 2410.04581). So go through the values from the least,
 * and strike out each core in turn. An empty result comes after them all. An unordered queue is the same,
 * except that only empty results have to avoid the cores. */
#include "monitors/container.h"

static void strike_core(MomentSet *set, const Stay *stay) {
    if (!has_core(stay) || is_empty_result(stay))
        return;
    for (Moment moment = moments_next(set, stay->add.last + 1); moment < stay->removal.first;
         moment = moments_next(set, moment))
        moments_erase(set, moment);
}

/* Within a moment, values leave from the least, and then others arrive. One that does both goes straight
 * through. `chances[i].first` is when stay i leaves. */
static void place_steps(Container *container, const Span *chances) {
    for (uint32_t i = 0; i < container->stay_count; i++) {
        if (chances[i].first <= container->stays[i].add.last)
            place(container, container->stays[i].adder, chances[i].first);
        place(container, container->stays[i].remover, chances[i].first);
    }
    for (uint32_t i = 0; i < container->stay_count; i++)
        if (chances[i].first > container->stays[i].add.last)
            place(container, container->stays[i].adder, container->stays[i].add.last);
}

/* A stray that is inside by the first chance of a greater value's removal must be gone by the last. A Fenwick
 * tree, over moments counted back from the end, keeps the earliest last chance. */
static bool set_deadlines(Container *container, Arena *arena, const Span *chances) {
    if (container->stray_count == 0)
        return true;
    Moment end = container->end;
    Moment *earliest = no_indices(arena, end + 1);
    if (!earliest)
        return false;
    for (uint32_t i = container->stay_count; i-- > 0;) {
        Stay *stay = &container->stays[i];
        if (stay->stray) {
            stay->deadline = end;
            for (uint32_t node = end - stay->add.last - 1; node > 0; node &= node - 1)
                stay->deadline = MIN(stay->deadline, earliest[node]);
        } else {
            Span chance = chances[i];
            for (uint32_t node = end - chance.first; node <= end && earliest[node] > chance.last;
                 node += node & -node)
                earliest[node] = chance.last;
        }
    }
    return true;
}

MonitorVerdict sweep_priority_queue(Container *container, Arena *arena) {
    MomentSet clear;
    MomentSet clear_but_for_strays;
    Span *chances = ALLOCATE(arena, Span, container->stay_count);
    if (!chances || !moments_start(&clear, arena, container->end, true) ||
        !moments_start(&clear_but_for_strays, arena, container->end, true))
        return MONITOR_UNDECIDED;
    MonitorVerdict verdict = MONITOR_VALID;
    for (uint32_t i = 0; i < container->stay_count; i++) {
        const Stay *stay = &container->stays[i];
        Span removal = stay->removal;
        chances[i] = (Span){moments_next(&clear, removal.first), moments_previous(&clear, removal.last)};
        if (chances[i].first > removal.last) {
            Moment wished = moments_previous(&clear_but_for_strays, removal.last);
            if (wished < removal.first)
                return MONITOR_INVALID;
            chances[i] = (Span){wished, wished};
            verdict = MONITOR_INVALID;
        }
        strike_core(&clear, stay);
        if (!stay->stray)
            strike_core(&clear_but_for_strays, stay);
    }
    if (verdict == MONITOR_VALID)
        place_steps(container, chances);
    return set_deadlines(container, arena, chances) ? verdict : MONITOR_UNDECIDED;
}

MonitorVerdict sweep_unordered_queue(Container *container, Arena *arena) {
    MomentSet clear;
    Span *chances = ALLOCATE(arena, Span, container->stay_count);
    if (!chances || !moments_start(&clear, arena, container->end, true))
        return MONITOR_UNDECIDED;
    for (uint32_t i = 0; i < container->stay_count; i++) {
        const Stay *stay = &container->stays[i];
        chances[i] = stay->removal;
        if (is_empty_result(stay))
            chances[i].first = moments_next(&clear, stay->removal.first);
        if (chances[i].first > stay->removal.last)
            return MONITOR_INVALID;
        strike_core(&clear, stay);
    }
    place_steps(container, chances);
    return MONITOR_VALID;
}
