#include "monitors/stack_peeks.h"

/* The part of a range from `first` to `last`, in the form that waiting_ranges_init takes. */
static GapRange part_of(GapRange range, Gap first, Gap last) {
    range = (GapRange){MAX(range.first, first), MIN(range.last, last)};
    return range.first <= range.last ? range : (GapRange){NO_INDEX, NO_INDEX};
}

bool stack_peeks_init(StackPeeks *peeks, Arena *arena, Container *container) {
    uint32_t count = container->peek_count;
    GapRange *outside = ALLOCATE(arena, GapRange, 2 * count), *inside = ALLOCATE(arena, GapRange, count);
    peeks->container = container;
    peeks->waiting = ALLOCATE(arena, uint32_t, container->lifetime_count);
    peeks->satisfied_in = no_indices(arena, count);
    peeks->owners = ALLOCATE(arena, uint32_t, 2 * count);
    if (!outside || !inside || !peeks->waiting || !peeks->satisfied_in || !peeks->owners)
        return false;
    for (uint32_t i = 0; i < container->lifetime_count; i++)
        peeks->waiting[i] = 0;
    for (size_t i = 0; i < count; i++) {
        const Peek *peek = &container->peeks[i];
        const Lifetime *lifetime = &container->lifetimes[peek->lifetime];
        GapRange range = occupies_gaps(lifetime) ? peek->range : (GapRange){NO_INDEX, 0};
        peeks->waiting[peek->lifetime] += occupies_gaps(lifetime);
        outside[2 * i] = part_of(range, 0, lifetime->add.last);
        outside[2 * i + 1] = part_of(range, lifetime->removal.first, container->end);
        inside[i] = part_of(range, lifetime->add.last + 1, lifetime->removal.first - 1);
    }
    return waiting_ranges_init(&peeks->outside, arena, outside, 2 * count, container->end) &&
           waiting_ranges_init(&peeks->inside, arena, inside, count, container->end) &&
           occupancy_init(&peeks->occupancy, arena, container);
}

uint32_t stack_peeks_offer(StackPeeks *peeks, Gap gap, bool is_free) {
    uint32_t ranges = waiting_ranges_free_gap(is_free ? &peeks->outside : &peeks->inside, gap, peeks->owners);
    uint32_t count = 0;
    for (uint32_t i = 0; i < ranges; i++) {
        uint32_t peek = is_free ? peeks->owners[i] / 2 : peeks->owners[i];
        uint32_t lifetime = peeks->container->peeks[peek].lifetime;
        if (peeks->satisfied_in[peek] != NO_INDEX)
            continue;
        peeks->satisfied_in[peek] = gap;
        if (--peeks->waiting[lifetime] == 0)
            peeks->owners[count++] = lifetime;
    }
    return count;
}

/* Going back through the adds, a Fenwick tree over the gaps by which values were pushed keeps the earliest
 * end of a later peek. */
bool stack_peeks_set_deadlines(Container *container, Arena *arena, bool is_valid) {
    Gap *earliest = no_indices(arena, container->end + 1);
    if (!earliest)
        return false;
    const Peek *peek = container->peeks + container->peek_count;
    for (uint32_t i = container->unmatched_count; i-- > 0;) {
        Lifetime *lifetime = unmatched_add(container, i);
        while (peek > container->peeks && peek[-1].range.first > lifetime->add.last) {
            peek--;
            for (Gap node = container->lifetimes[peek->lifetime].add.last; node <= container->end;
                 node += node & -node)
                earliest[node] = MIN(earliest[node], peek->range.last);
        }
        bool was_late = !is_valid && lifetime->removal.first > lifetime->deadline;
        for (Gap node = was_late ? lifetime->add.last : lifetime->add.first - 1; node > 0; node &= node - 1)
            lifetime->deadline = MIN(lifetime->deadline, earliest[node]);
    }
    return true;
}

/* The push and the pop are in the free gaps nearest to those that the value occupies. So a peek that a free
 * gap satisfied is open in one of those two. */
void stack_peeks_place(const StackPeeks *peeks, uint32_t lifetime, GapRange held, PeekPlace place) {
    Container *container = peeks->container;
    for (uint32_t i = container->lifetimes[lifetime].last_peek; i != NO_INDEX;
         i = container->peeks[i].previous) {
        const Peek *peek = &container->peeks[i];
        PeekPlace own = peek->range.first <= held.first ? PEEKS_AFTER_PUSH
                        : peek->range.last >= held.last ? PEEKS_BEFORE_POP
                                                        : PEEKS_BETWEEN;
        if (own == place)
            place_step(container, peek->access,
                       own == PEEKS_AFTER_PUSH   ? held.first
                       : own == PEEKS_BEFORE_POP ? held.last
                                                 : peeks->satisfied_in[i]);
    }
}
