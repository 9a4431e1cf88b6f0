/* Turns the accesses of a container into lifetimes, and the steps of a check into a witness. No value may be
 * added twice. The preparation is that of Lee and Mathur (arXiv 2410.04581). */
#include "monitors/container.h"

typedef struct {
    Accesses object;
    const GapRange *ranges;
    uint32_t *adder, *remover, *last_peek; /* by value */
    uint32_t most_lifetimes, peeks;
} AccessesByValue;

/* Undecided if a value is added twice, and otherwise invalid if one is removed twice. */
static MonitorVerdict index_by_value(AccessesByValue *by_value) {
    MonitorVerdict verdict = MONITOR_VALID;
    for (uint32_t i = 0; i < by_value->object.count; i++) {
        const Access *access = &by_value->object.accesses[i];
        by_value->most_lifetimes += access->kind == ACCESS_ADD || access->kind == ACCESS_EMPTY;
        by_value->peeks += access->kind == ACCESS_PEEK;
        if (access->kind == ACCESS_ADD) {
            if (by_value->adder[access->value] != NO_INDEX)
                return MONITOR_UNDECIDED;
            by_value->adder[access->value] = i;
        } else if (access->kind == ACCESS_REMOVE && access->completion != TIME_NEVER) {
            if (by_value->remover[access->value] != NO_INDEX)
                verdict = MONITOR_INVALID;
            by_value->remover[access->value] = i;
        }
    }
    return verdict;
}

static void list_peeks(Container *container, AccessesByValue *by_value) {
    for (uint32_t i = 0; container->peek_count < by_value->peeks; i++) {
        const Access *access = &by_value->object.accesses[i];
        if (access->kind != ACCESS_PEEK)
            continue;
        container->peeks[container->peek_count] =
            (Peek){by_value->ranges[i], i, NO_INDEX, by_value->last_peek[access->value]};
        by_value->last_peek[access->value] = container->peek_count++;
    }
}

/* False if the value was removed or seen before it was added, or seen after it was removed. */
static bool add_lifetime(Container *container, const AccessesByValue *by_value, uint32_t value) {
    Lifetime lifetime = {.adder = by_value->adder[value],
                         .remover = by_value->remover[value],
                         .last_peek = by_value->peeks ? by_value->last_peek[value] : NO_INDEX};
    lifetime.is_unmatched = lifetime.remover == NO_INDEX;
    if (lifetime.adder == NO_INDEX)
        return lifetime.is_unmatched && lifetime.last_peek == NO_INDEX;
    lifetime.add = by_value->ranges[lifetime.adder];
    lifetime.stays_until = lifetime.add.first;
    for (uint32_t i = lifetime.last_peek; i != NO_INDEX; i = container->peeks[i].previous) {
        container->peeks[i].lifetime = container->lifetime_count;
        lifetime.add.last = MIN(lifetime.add.last, container->peeks[i].range.last);
        lifetime.stays_until = MAX(lifetime.stays_until, container->peeks[i].range.first);
    }
    if (lifetime.is_unmatched && lifetime.add.last == container->end)
        return true; /* a crashed add that nobody saw need not have happened */
    lifetime.removal = lifetime.is_unmatched ? (GapRange){container->end, container->end}
                                             : by_value->ranges[lifetime.remover];
    lifetime.add.last = MIN(lifetime.add.last, lifetime.removal.last);
    lifetime.removal.first = MAX(lifetime.removal.first, lifetime.stays_until);
    if (lifetime.is_unmatched)
        container->unmatched_adds[container->unmatched_count++] =
            keyed(lifetime.add.last, container->lifetime_count);
    container->lifetimes[container->lifetime_count++] = lifetime;
    return lifetime.add.first <= lifetime.add.last && lifetime.removal.first <= lifetime.removal.last;
}

/* Empty results and crashed removals. */
static void add_valueless_removals(Container *container, const AccessesByValue *by_value) {
    uint32_t removals = 0;
    for (uint32_t i = 0; i < by_value->object.count; i++) {
        const Access *access = &by_value->object.accesses[i];
        if (access->completion != TIME_NEVER) {
            if (access->kind == ACCESS_EMPTY)
                container->lifetimes[container->lifetime_count++] = (Lifetime){
                    .removal = by_value->ranges[i], .adder = NO_INDEX, .remover = i, .last_peek = NO_INDEX};
        } else if (access->kind == ACCESS_REMOVE && removals < container->unmatched_count) {
            container->crashed_removals[removals++] = keyed(by_value->ranges[i].first, i);
        }
    }
    while (removals < container->unmatched_count)
        container->crashed_removals[removals++] = keyed(container->end, NO_INDEX);
}

/* MONITOR_VALID means only that nothing is wrong so far. */
static MonitorVerdict prepare(Container *container, Arena *arena, Accesses accesses) {
    AccessesByValue by_value = {.object = accesses,
                                .adder = no_indices(arena, accesses.value_count),
                                .remover = no_indices(arena, accesses.value_count)};
    MonitorVerdict verdict =
        by_value.adder && by_value.remover ? index_by_value(&by_value) : MONITOR_UNDECIDED;
    if (verdict != MONITOR_VALID)
        return verdict;
    by_value.ranges = open_ranges(arena, accesses, &container->end);
    container->lifetimes = ALLOCATE(arena, Lifetime, by_value.most_lifetimes);
    container->unmatched_adds = ALLOCATE(arena, Keyed, by_value.most_lifetimes);
    container->crashed_removals = ALLOCATE(arena, Keyed, by_value.most_lifetimes);
    container->peeks = ALLOCATE(arena, Peek, by_value.peeks);
    by_value.last_peek = no_indices(arena, by_value.peeks ? accesses.value_count : 0);
    if (!by_value.ranges || !container->peeks || !by_value.last_peek || !container->lifetimes ||
        !container->unmatched_adds || !container->crashed_removals)
        return MONITOR_UNDECIDED;
    list_peeks(container, &by_value);
    for (uint32_t value = 0; value < accesses.value_count; value++)
        if (!add_lifetime(container, &by_value, value))
            return MONITOR_INVALID;
    add_valueless_removals(container, &by_value);
    return keyed_sort(container->unmatched_adds, container->unmatched_count) ? MONITOR_VALID
                                                                             : MONITOR_UNDECIDED;
}

static MonitorVerdict decide(Container *container, Arena *arena, Monitor monitor, unsigned rounds) {
    if (monitor == MONITOR_STACK || monitor == MONITOR_PRIORITY_QUEUE)
        return search_matchings(container, arena,
                                monitor == MONITOR_STACK ? check_stack : check_priority_queue, rounds);
    /* In the other two queues, an unmatched value blocks all that any later one blocks. So the best matching
     * is the one in order of time. */
    for (uint32_t i = 0; i < container->unmatched_count; i++)
        match_removal(unmatched_add(container, i), container->crashed_removals[i]);
    return (monitor == MONITOR_FIFO_QUEUE ? check_fifo_queue : check_unordered_queue)(container, arena);
}

MonitorVerdict monitor_container(Arena *arena, Monitor monitor, Accesses accesses, unsigned rounds,
                                 Order *witness) {
    Container container = {.steps = witness ? ALLOCATE(arena, Keyed, accesses.count) : NULL};
    if (witness && !container.steps)
        return MONITOR_UNDECIDED;
    MonitorVerdict verdict = prepare(&container, arena, accesses);
    if (verdict == MONITOR_VALID)
        verdict = decide(&container, arena, monitor, rounds);
    if (verdict != MONITOR_VALID || !witness)
        return verdict;
    if (!keyed_sort(container.steps, container.step_count))
        return MONITOR_UNDECIDED;
    assert(container.step_count <= accesses.count);
    for (uint32_t i = 0; i < container.step_count; i++)
        witness->items[witness->count++] = index_of(container.steps[i]);
    return MONITOR_VALID;
}
