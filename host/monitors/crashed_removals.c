/* Finds out which crashed removal took which unmatched add's value, in a stack or a priority queue.
 *
 * Such a value can only be in the way, so an earlier removal is never worse for it. That gives a bound from
 * each side, and each round tries both:
 *
 *   1. Check with every add given the earliest removal that it might have, even if several then share one. If
 *      that fails, the history is invalid. Otherwise the check yields each add's deadline.
 *   2. If more adds are due by some gap than there are removals by then, the history is invalid. If just as
 *      many are due, those removals are reserved for them, and the next round's step 1 gives the others later
 *      ones.
 *   3. Give each removal to one add, earliest target first. If that check passes, the history is valid.
 *   4. Otherwise bring forward the targets of the adds that left too late, or shuffle those of their
 *      competitors.
 *
 * Only steps 1 and 2 find a history invalid, and only step 3 valid, so the guesses of step 4 cannot make a
 * verdict wrong. */
#include "monitors/container.h"

enum { MOST_EXTRA_COMPETITORS = 6 };

typedef struct {
    uint32_t earliest_removal; /* those before it are reserved for other adds */
    Gap deadline;              /* proved: its removal can be no later */
    Gap target;                /* guessed: the gap by which to try to remove it */
} UnmatchedAdd;

typedef struct {
    Container *container;
    ContainerCheck *check;
    Arena scratch;        /* for one check */
    UnmatchedAdd *adds;   /* in the order of container->unmatched_adds */
    Keyed *by_deadline;   /* the adds, keyed and sorted by deadline */
    uint32_t *assigned;   /* by crashed removal: the add that has it */
    KeyedHeap candidates; /* adds keyed by target, and complemented so that the latest comes first */
    uint64_t random;
} Matching;

static MonitorVerdict run_check(Matching *matching) {
    arena_clear(&matching->scratch);
    matching->container->step_count = 0;
    return matching->check(matching->container, &matching->scratch);
}

/* Steps 1 and 2. MONITOR_VALID means only that they found nothing wrong. `*narrowed` says whether they have
 * reserved more removals, so that they are worth repeating. */
static MonitorVerdict apply_bound(Matching *matching, bool *narrowed) {
    Container *container = matching->container;
    for (uint32_t i = 0; i < container->unmatched_count; i++) {
        Gap earliest = key_of(container->crashed_removals[matching->adds[i].earliest_removal]);
        match_removal(unmatched_add(container, i), keyed(earliest, NO_INDEX));
    }
    MonitorVerdict verdict = run_check(matching);
    if (verdict != MONITOR_VALID)
        return verdict;
    for (uint32_t i = 0; i < container->unmatched_count; i++) {
        UnmatchedAdd *add = &matching->adds[i];
        add->deadline = MIN(add->deadline, unmatched_add(container, i)->deadline);
        add->target = MIN(add->target, add->deadline);
        matching->by_deadline[i] = keyed(add->deadline, i);
    }
    if (!keyed_sort(matching->by_deadline, container->unmatched_count))
        return MONITOR_UNDECIDED;
    *narrowed = false;
    for (uint32_t i = 0, reserved = 0; i < container->unmatched_count; i++) {
        if (key_of(container->crashed_removals[i]) > key_of(matching->by_deadline[i]))
            return MONITOR_INVALID;
        if (i > 0 && key_of(container->crashed_removals[i]) > key_of(matching->by_deadline[i - 1]))
            reserved = i;
        UnmatchedAdd *add = &matching->adds[index_of(matching->by_deadline[i])];
        *narrowed |= reserved > add->earliest_removal;
        add->earliest_removal = MAX(add->earliest_removal, reserved);
    }
    return MONITOR_VALID;
}

/* Step 3. From the last removal back, each goes to the add with the latest target among those whose deadlines
 * allow it. Step 2 has shown that there is always one. */
static void assign_removals(Matching *matching) {
    Container *container = matching->container;
    uint32_t excluded = container->unmatched_count;
    for (uint32_t removal = container->unmatched_count; removal-- > 0;) {
        while (excluded > 0 &&
               key_of(matching->by_deadline[excluded - 1]) >= key_of(container->crashed_removals[removal])) {
            uint32_t add = index_of(matching->by_deadline[--excluded]);
            keyed_heap_push(&matching->candidates, ~keyed(matching->adds[add].target, add));
        }
        matching->assigned[removal] = index_of(~keyed_heap_pop(&matching->candidates));
        match_removal(unmatched_add(container, matching->assigned[removal]),
                      container->crashed_removals[removal]);
    }
}

/* Knuth's MMIX generator, from a fixed seed: the same history always gets the same answer. */
static uint32_t draw(Matching *matching, uint32_t limit) {
    matching->random = matching->random * 6364136223846793005U + 1442695040888963407U;
    return key_of(matching->random) % limit;
}

static uint32_t count_removals_by(const Container *container, Gap gap) {
    uint32_t low = 0;
    for (uint32_t high = container->unmatched_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (key_of(container->crashed_removals[middle]) <= gap)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The competitors for a deadline are the adds that hold the last few removals up to it, and the first
 * after. */
static void shuffle_competitors(Matching *matching, Gap deadline) {
    const Container *container = matching->container;
    uint32_t end = MIN(count_removals_by(container, deadline) + 1, container->unmatched_count);
    uint32_t start = end - MIN(end, 2 + draw(matching, MOST_EXTRA_COMPETITORS));
    for (uint32_t removal = start; removal < end; removal++) {
        UnmatchedAdd *competitor = &matching->adds[matching->assigned[removal]];
        Gap drawn = key_of(container->crashed_removals[start + draw(matching, end - start)]);
        competitor->target = draw(matching, 2) ? MIN(drawn, competitor->deadline) : competitor->deadline;
    }
}

/* Step 4. */
static void prioritise_late_adds(Matching *matching) {
    for (uint32_t i = 0; i < matching->container->unmatched_count; i++) {
        const Lifetime *lifetime = unmatched_add(matching->container, i);
        if (lifetime->removal.first <= lifetime->deadline)
            continue;
        if (matching->adds[i].target > lifetime->deadline)
            matching->adds[i].target = lifetime->deadline;
        else
            shuffle_competitors(matching, lifetime->deadline);
    }
}

static MonitorVerdict search(Matching *matching, unsigned rounds) {
    bool narrowed = true;
    for (unsigned round = 0; round < rounds; round++) {
        MonitorVerdict verdict = narrowed ? apply_bound(matching, &narrowed) : MONITOR_VALID;
        if (verdict != MONITOR_VALID)
            return verdict;
        assign_removals(matching);
        verdict = run_check(matching);
        if (verdict != MONITOR_INVALID)
            return verdict;
        prioritise_late_adds(matching);
    }
    return MONITOR_UNDECIDED;
}

MonitorVerdict search_matchings(Container *container, Arena *arena, ContainerCheck *check, unsigned rounds) {
    uint32_t count = container->unmatched_count;
    if (count == 0 || key_of(container->crashed_removals[0]) == container->end)
        return check(container, arena); /* there is nothing to match */
    Matching matching = {.container = container,
                         .check = check,
                         .adds = ALLOCATE(arena, UnmatchedAdd, count),
                         .by_deadline = ALLOCATE(arena, Keyed, count),
                         .assigned = ALLOCATE(arena, uint32_t, count),
                         .candidates = {.items = ALLOCATE(arena, Keyed, count)}};
    if (!matching.adds || !matching.by_deadline || !matching.assigned || !matching.candidates.items)
        return MONITOR_UNDECIDED;
    for (uint32_t i = 0; i < count; i++)
        matching.adds[i] = (UnmatchedAdd){.deadline = container->end, .target = container->end};
    MonitorVerdict verdict = search(&matching, rounds);
    arena_free(&matching.scratch);
    return verdict;
}
