/* A stack of distinct values, decided by eliminating them from the bottom up (Lee and Mathur, arXiv
 * 2410.04581).
 *
 * A gap is free if no remaining value occupies it. A value can be the bottom one if its push and its pop are
 * each open in a free gap. Eliminating it only frees more gaps, so the order does not matter, and the history
 * is linearizable exactly when every value can be eliminated. An empty result is the pop of a value that was
 * pushed before everything. stack_peeks.h adds the condition for peeks.
 *
 * The same pass finds the deadlines of the unmatched adds. Pops may use only the gaps at or after a horizon,
 * which moves back from the end whenever no value can be eliminated. So the horizon at which an unmatched
 * push gets a free gap is the latest gap in which the values under it can be popped. */
#include "monitors/stack_peeks.h"

/* What a value waits for, which is a free gap for its push or its pop, or gaps for its peeks; and whether it
 * counts in the occupancy. */
enum { PUSH_WAITS = 1, POP_WAITS = 2, PEEKS_WAIT = 4, OCCUPIES = 8 };

typedef struct {
    Container *container;
    Occupancy occupancy;
    WaitingRanges pushes, pops;
    StackPeeks peeks; /* all but its container is unused if there are none */
    Gap horizon;
    uint8_t *flags;       /* by lifetime */
    uint32_t *owners;     /* the buffer for waiting_ranges_free_gap */
    uint32_t waiting;     /* lifetimes that are not yet eliminated */
    Keyed *leaving;       /* the unmatched lifetimes, keyed and sorted by removal.first */
    uint32_t *eliminated; /* for the witness: the lifetimes that occupy gaps, from the bottom up */
    GapRange *held;       /* for each of those: the gaps of its push and its pop */
    uint32_t eliminated_count;
    GapSet step_gaps; /* the free gaps that have been offered, and those in which eliminated values were
                         peeked at */
} StackCheck;

static void vacate(StackCheck *stack, uint32_t index) {
    if (!(stack->flags[index] & OCCUPIES))
        return;
    occupancy_remove(&stack->occupancy, &stack->container->lifetimes[index]);
    if (stack->container->peek_count)
        occupancy_remove(&stack->peeks.occupancy, &stack->container->lifetimes[index]);
    stack->flags[index] &= (uint8_t)~OCCUPIES;
}

static void add_step_gap(StackCheck *stack, Gap gap) {
    if (stack->container->steps && !gap_set_contains(&stack->step_gaps, gap))
        gap_set_insert(&stack->step_gaps, gap);
}

/* In the witness, the value is pushed and popped in the free gaps nearest to those that it occupies. That
 * keeps it nested within the values below it, and clear of their peeks. */
static void eliminate(StackCheck *stack, uint32_t index) {
    Lifetime *lifetime = &stack->container->lifetimes[index];
    lifetime->deadline = MAX(stack->horizon, lifetime->add.last + 1);
    if (stack->container->steps && occupies_gaps(lifetime)) {
        const GapSet *free_gaps = &stack->step_gaps;
        stack->held[stack->eliminated_count] = (GapRange){gap_set_previous(free_gaps, lifetime->add.last),
                                                          gap_set_next(free_gaps, lifetime->removal.first)};
        stack->eliminated[stack->eliminated_count++] = index;
        for (uint32_t i = lifetime->last_peek; i != NO_INDEX; i = stack->container->peeks[i].previous)
            add_step_gap(stack, stack->peeks.satisfied_in[i]);
    }
    vacate(stack, index);
    assert(stack->waiting > 0);
    stack->waiting--;
}

static void end_waits(StackCheck *stack, unsigned wait, const uint32_t *lifetimes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = lifetimes[i];
        assert(stack->flags[index] & wait);
        stack->flags[index] &= (uint8_t)~wait;
        if (!(stack->flags[index] & (PUSH_WAITS | POP_WAITS | PEEKS_WAIT)))
            eliminate(stack, index);
    }
}

/* Gives a free gap to the pushes or the pops that are open in it. `wait` is PUSH_WAITS or POP_WAITS. */
static void offer_gap(StackCheck *stack, unsigned wait, Gap gap) {
    uint32_t count =
        waiting_ranges_free_gap(wait == PUSH_WAITS ? &stack->pushes : &stack->pops, gap, stack->owners);
    end_waits(stack, wait, stack->owners, count);
}

static void offer_to_peeks(StackCheck *stack, Gap gap, bool is_free) {
    if (stack->container->peek_count)
        end_waits(stack, PEEKS_WAIT, stack->peeks.owners, stack_peeks_offer(&stack->peeks, gap, is_free));
}

static void eliminate_until_stuck(StackCheck *stack) {
    for (Gap gap; stack->waiting;) {
        if ((gap = occupancy_take(&stack->occupancy, 0)) != NO_INDEX) {
            add_step_gap(stack, gap);
            offer_gap(stack, PUSH_WAITS, gap);
            if (gap >= stack->horizon)
                offer_gap(stack, POP_WAITS, gap);
            offer_to_peeks(stack, gap, true);
        } else if (stack->container->peek_count &&
                   (gap = occupancy_take(&stack->peeks.occupancy, 1)) != NO_INDEX) {
            offer_to_peeks(stack, gap, false);
        } else {
            return;
        }
    }
}

/* False if the history is invalid. */
static bool eliminate_all(StackCheck *stack) {
    bool on_time = true;
    uint32_t unmatched_adds = stack->container->unmatched_count;
    for (eliminate_until_stuck(stack); stack->waiting && stack->horizon > 0; eliminate_until_stuck(stack)) {
        stack->horizon--;
        /* An unmatched value that still occupies gaps after the horizon leaves too late. Go on as if it had
         * left, to find the other late ones too. */
        for (; unmatched_adds > 0 && key_of(stack->leaving[unmatched_adds - 1]) > stack->horizon;
             unmatched_adds--) {
            uint32_t index = index_of(stack->leaving[unmatched_adds - 1]);
            on_time &= !(stack->flags[index] & OCCUPIES);
            vacate(stack, index);
        }
        if (gap_set_contains(&stack->pushes.free_gaps, stack->horizon))
            offer_gap(stack, POP_WAITS, stack->horizon);
    }
    return on_time && stack->waiting == 0;
}

static void place_push(const StackCheck *stack, uint32_t index, GapRange held) {
    place_step(stack->container, stack->container->lifetimes[index].adder, held.first);
    stack_peeks_place(&stack->peeks, index, held, PEEKS_AFTER_PUSH);
}

static void place_pop(const StackCheck *stack, uint32_t index, GapRange held) {
    stack_peeks_place(&stack->peeks, index, held, PEEKS_BEFORE_POP);
    place_step(stack->container, stack->container->lifetimes[index].remover, held.last);
}

/* Within a gap: pops from the top down, then peeks at what they uncover, then the values that are pushed and
 * popped at once, then pushes from the bottom up. Values that occupy no gap lie on top of the rest. */
static void place_steps(const StackCheck *stack) {
    const Container *container = stack->container;
    const Lifetime *lifetimes = container->lifetimes;
    for (uint32_t i = container->lifetime_count; i-- > 0;)
        if (lifetimes[i].add.last + 1 == lifetimes[i].removal.first)
            place_pop(stack, i, (GapRange){lifetimes[i].add.last, lifetimes[i].removal.first});
    for (uint32_t i = stack->eliminated_count; i-- > 0;)
        place_pop(stack, stack->eliminated[i], stack->held[i]);
    for (uint32_t i = 0; i < stack->eliminated_count; i++)
        stack_peeks_place(&stack->peeks, stack->eliminated[i], stack->held[i], PEEKS_BETWEEN);
    for (uint32_t i = 0; i < container->lifetime_count; i++)
        if (lifetimes[i].add.last >= lifetimes[i].removal.first) {
            GapRange held = {lifetimes[i].removal.first, lifetimes[i].removal.first};
            place_push(stack, i, held);
            place_pop(stack, i, held);
        }
    for (uint32_t i = 0; i < stack->eliminated_count; i++)
        place_push(stack, stack->eliminated[i], stack->held[i]);
    for (uint32_t i = 0; i < container->lifetime_count; i++)
        if (lifetimes[i].add.last + 1 == lifetimes[i].removal.first)
            place_push(stack, i, (GapRange){lifetimes[i].add.last, lifetimes[i].removal.first});
}

static bool init_waiting(StackCheck *stack, Arena *arena, unsigned wait) {
    const Container *container = stack->container;
    GapRange *ranges = stack->held; /* borrowed, since nothing has been eliminated yet */
    for (uint32_t i = 0; i < container->lifetime_count; i++) {
        ranges[i] = wait == PUSH_WAITS ? container->lifetimes[i].add : container->lifetimes[i].removal;
        if (!(stack->flags[i] & wait))
            ranges[i].first = NO_INDEX;
    }
    return waiting_ranges_init(wait == PUSH_WAITS ? &stack->pushes : &stack->pops, arena, ranges,
                               container->lifetime_count, container->end);
}

static bool start(StackCheck *stack, Arena *arena) {
    const Container *container = stack->container;
    stack->flags = ALLOCATE(arena, uint8_t, container->lifetime_count);
    stack->owners = ALLOCATE(arena, uint32_t, container->lifetime_count);
    stack->leaving = ALLOCATE(arena, Keyed, container->unmatched_count);
    stack->eliminated = ALLOCATE(arena, uint32_t, container->lifetime_count);
    stack->held = ALLOCATE(arena, GapRange, container->lifetime_count);
    if (!stack->flags || !stack->owners || !stack->leaving || !stack->eliminated || !stack->held)
        return false;
    for (uint32_t i = 0; i < container->lifetime_count; i++) {
        const Lifetime *lifetime = &container->lifetimes[i];
        unsigned waits = lifetime->is_unmatched    ? PUSH_WAITS
                         : occupies_gaps(lifetime) ? PUSH_WAITS | POP_WAITS
                                                   : 0;
        if (occupies_gaps(lifetime) && lifetime->last_peek != NO_INDEX)
            waits |= PEEKS_WAIT;
        stack->flags[i] = (uint8_t)(waits | (occupies_gaps(lifetime) ? OCCUPIES : 0));
        stack->waiting += waits != 0;
    }
    for (uint32_t i = 0; i < container->unmatched_count; i++)
        stack->leaving[i] =
            keyed(unmatched_add(container, i)->removal.first, index_of(container->unmatched_adds[i]));
    return keyed_sort(stack->leaving, container->unmatched_count) && init_waiting(stack, arena, PUSH_WAITS) &&
           init_waiting(stack, arena, POP_WAITS) && occupancy_init(&stack->occupancy, arena, container) &&
           (!container->steps || gap_set_init(&stack->step_gaps, arena, container->end, false)) &&
           (!container->peek_count || stack_peeks_init(&stack->peeks, arena, stack->container));
}

MonitorVerdict check_stack(Container *container, Arena *arena) {
    StackCheck stack = {.container = container, .peeks = {.container = container}, .horizon = container->end};
    if (!start(&stack, arena))
        return MONITOR_UNDECIDED;
    bool is_valid = eliminate_all(&stack);
    if (container->peek_count && !stack_peeks_set_deadlines(container, arena, is_valid))
        return MONITOR_UNDECIDED;
    if (!is_valid)
        return MONITOR_INVALID;
    if (container->steps)
        place_steps(&stack);
    return MONITOR_VALID;
}
