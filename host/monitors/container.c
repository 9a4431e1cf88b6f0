/* Turns the accesses of a container into stays, and the steps of a sweep into a witness. No value may be
 * added twice. The preparation is that of Lee and Mathur (arXiv 2410.04581). */
#include "monitors/container.h"

typedef struct {
    Accesses object;
    const Span *spans;
    uint32_t *adder, *remover; /* by value */
    uint32_t most_stays;
} Roles;

static MonitorVerdict find_roles(Roles *roles) {
    MonitorVerdict verdict = MONITOR_VALID;
    for (uint32_t i = 0; i < roles->object.count; i++) {
        const Access *access = &roles->object.accesses[i];
        roles->most_stays += access->kind != ACCESS_REMOVE;
        if (access->kind == ACCESS_ADD) {
            if (roles->adder[access->value] != NO_INDEX)
                return MONITOR_UNDECIDED;
            roles->adder[access->value] = i;
        } else if (access->kind == ACCESS_REMOVE && access->completion != TIME_NEVER) {
            if (roles->remover[access->value] != NO_INDEX)
                verdict = MONITOR_INVALID;
            roles->remover[access->value] = i;
        }
    }
    return verdict;
}

/* False if the value left before it came. */
static bool add_stay(Container *container, const Roles *roles, uint32_t value) {
    Stay stay = {.adder = roles->adder[value], .remover = roles->remover[value]};
    stay.stray = stay.remover == NO_INDEX;
    if (stay.adder == NO_INDEX)
        return stay.stray;
    stay.add = roles->spans[stay.adder];
    if (stay.stray && stay.add.last == container->end)
        return true; /* a crashed add that nobody saw need not have happened */
    stay.removal = stay.stray ? (Span){container->end, container->end} : roles->spans[stay.remover];
    stay.add.last = MIN(stay.add.last, stay.removal.last);
    stay.removal.first = MAX(stay.removal.first, stay.add.first);
    if (stay.stray)
        container->strays[container->stray_count++] = keyed(stay.add.last, container->stay_count);
    container->stays[container->stay_count++] = stay;
    return stay.add.first <= stay.add.last;
}

static void add_empty_results_and_takers(Container *container, const Roles *roles) {
    uint32_t takers = 0;
    for (uint32_t i = 0; i < roles->object.count; i++) {
        const Access *access = &roles->object.accesses[i];
        if (access->completion != TIME_NEVER) {
            if (access->kind == ACCESS_EMPTY)
                container->stays[container->stay_count++] =
                    (Stay){.removal = roles->spans[i], .adder = NO_INDEX, .remover = i};
        } else if (access->kind == ACCESS_REMOVE && takers < container->stray_count) {
            container->takers[takers++] = keyed(roles->spans[i].first, i);
        }
    }
    while (takers < container->stray_count)
        container->takers[takers++] = keyed(container->end, NO_INDEX);
}

/* Valid means only that nothing is wrong yet. */
static MonitorVerdict prepare(Container *container, Arena *arena, Accesses accesses) {
    Roles roles = {.object = accesses,
                   .adder = no_indices(arena, accesses.value_count),
                   .remover = no_indices(arena, accesses.value_count)};
    MonitorVerdict verdict = roles.adder && roles.remover ? find_roles(&roles) : MONITOR_UNDECIDED;
    if (verdict != MONITOR_VALID)
        return verdict;
    roles.spans = spans_of(arena, accesses, &container->end);
    container->stays = ALLOCATE(arena, Stay, roles.most_stays);
    container->strays = ALLOCATE(arena, Keyed, roles.most_stays);
    container->takers = ALLOCATE(arena, Keyed, roles.most_stays);
    if (!roles.spans || !container->stays || !container->strays || !container->takers)
        return MONITOR_UNDECIDED;
    for (uint32_t value = 0; value < accesses.value_count; value++)
        if (!add_stay(container, &roles, value))
            return MONITOR_INVALID;
    add_empty_results_and_takers(container, &roles);
    return keyed_sort(container->strays, container->stray_count) ? MONITOR_VALID : MONITOR_UNDECIDED;
}

static MonitorVerdict decide(Container *container, Arena *arena, Monitor monitor, unsigned rounds) {
    if (monitor == MONITOR_STACK || monitor == MONITOR_PRIORITY_QUEUE)
        return pair_strays(container, arena, monitor == MONITOR_STACK ? sweep_stack : sweep_priority_queue,
                           rounds);
    /* In these queues, whatever a stray is in the way of, so is every stray that came before it. */
    for (uint32_t i = 0; i < container->stray_count; i++)
        give_taker(stray_at(container, i), container->takers[i]);
    return (monitor == MONITOR_FIFO_QUEUE ? sweep_fifo_queue : sweep_unordered_queue)(container, arena);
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
    for (uint32_t i = 0; i < container.step_count; i++)
        witness->items[witness->count++] = index_of(container.steps[i]);
    return MONITOR_VALID;
}
