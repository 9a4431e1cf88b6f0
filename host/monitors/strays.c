/* Which crashed removal took which stray, in a stack or a priority queue.
 *
 * A stray is only ever in the way, so an earlier taker is never worse. That gives a bound from each side.
 * Sweep with every stray given the earliest taker that it might have: this yields deadlines, and if the sweep
 * fails, or more strays are due by some moment than there are takers by then, the history is invalid. Where
 * just as many are due, those takers are spoken for, and the bound can be taken again. Then deal the takers
 * out, the most urgent stray first: if that sweep passes, the history is valid. If not, hurry the strays that
 * were late, or shuffle their rivals, and deal again. */
#include "monitors/container.h"

enum { RIVALS = 6 };

typedef struct {
    uint32_t earliest_taker;
    Moment deadline; /* proved */
    Moment urgency;  /* guessed */
} Claim;

typedef struct {
    Container *container;
    Sweep *sweep;
    Arena scratch; /* of one sweep */
    Claim *claims; /* by stray */
    Keyed *by_deadline;
    uint32_t *dealt; /* by taker: its stray */
    KeyedHeap candidates;
    uint64_t random;
} Pairing;

static MonitorVerdict sweep_afresh(Pairing *pairing) {
    arena_clear(&pairing->scratch);
    pairing->container->step_count = 0;
    return pairing->sweep(pairing->container, &pairing->scratch);
}

/* Valid means that the bound allows it. `*narrowed` says whether another try could find more. */
static MonitorVerdict bound(Pairing *pairing, bool *narrowed) {
    Container *container = pairing->container;
    for (uint32_t i = 0; i < container->stray_count; i++) {
        Moment earliest = key_of(container->takers[pairing->claims[i].earliest_taker]);
        give_taker(stray_at(container, i), keyed(earliest, NO_INDEX));
    }
    MonitorVerdict verdict = sweep_afresh(pairing);
    if (verdict != MONITOR_VALID)
        return verdict;
    for (uint32_t i = 0; i < container->stray_count; i++) {
        Claim *claim = &pairing->claims[i];
        claim->deadline = MIN(claim->deadline, stray_at(container, i)->deadline);
        claim->urgency = MIN(claim->urgency, claim->deadline);
        pairing->by_deadline[i] = keyed(claim->deadline, i);
    }
    if (!keyed_sort(pairing->by_deadline, container->stray_count))
        return MONITOR_UNDECIDED;
    *narrowed = false;
    for (uint32_t i = 0, spoken_for = 0; i < container->stray_count; i++) {
        if (key_of(container->takers[i]) > key_of(pairing->by_deadline[i]))
            return MONITOR_INVALID;
        if (i > 0 && key_of(container->takers[i]) > key_of(pairing->by_deadline[i - 1]))
            spoken_for = i;
        Claim *claim = &pairing->claims[index_of(pairing->by_deadline[i])];
        *narrowed |= spoken_for > claim->earliest_taker;
        claim->earliest_taker = MAX(claim->earliest_taker, spoken_for);
    }
    return MONITOR_VALID;
}

/* From the last taker back, each goes to the least urgent stray whose deadline allows it. */
static void deal(Pairing *pairing) {
    Container *container = pairing->container;
    uint32_t excluded = container->stray_count;
    for (uint32_t taker = container->stray_count; taker-- > 0;) {
        while (excluded > 0 &&
               key_of(pairing->by_deadline[excluded - 1]) >= key_of(container->takers[taker])) {
            uint32_t stray = index_of(pairing->by_deadline[--excluded]);
            keyed_heap_push(&pairing->candidates, ~keyed(pairing->claims[stray].urgency, stray));
        }
        pairing->dealt[taker] = index_of(~keyed_heap_pop(&pairing->candidates));
        give_taker(stray_at(container, pairing->dealt[taker]), container->takers[taker]);
    }
}

/* Knuth's MMIX generator, from a fixed seed: the same history always gets the same answer. */
static uint32_t draw(Pairing *pairing, uint32_t limit) {
    pairing->random = pairing->random * 6364136223846793005U + 1442695040888963407U;
    return key_of(pairing->random) % limit;
}

static uint32_t takers_by(const Container *container, Moment moment) {
    uint32_t low = 0;
    for (uint32_t high = container->stray_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (key_of(container->takers[middle]) <= moment)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The rivals for a deadline are the strays that hold the last few takers before it, and the first after. */
static void shuffle_rivals(Pairing *pairing, Moment deadline) {
    const Container *container = pairing->container;
    uint32_t end = MIN(takers_by(container, deadline) + 1, container->stray_count);
    uint32_t start = end - MIN(end, 2 + draw(pairing, RIVALS));
    for (uint32_t taker = start; taker < end; taker++) {
        Claim *rival = &pairing->claims[pairing->dealt[taker]];
        Moment drawn = key_of(container->takers[start + draw(pairing, end - start)]);
        rival->urgency = draw(pairing, 2) ? MIN(drawn, rival->deadline) : rival->deadline;
    }
}

static void hurry_late_strays(Pairing *pairing) {
    for (uint32_t i = 0; i < pairing->container->stray_count; i++) {
        const Stay *stray = stray_at(pairing->container, i);
        if (stray->removal.first <= stray->deadline)
            continue;
        if (pairing->claims[i].urgency > stray->deadline)
            pairing->claims[i].urgency = stray->deadline;
        else
            shuffle_rivals(pairing, stray->deadline);
    }
}

static MonitorVerdict search(Pairing *pairing, unsigned rounds) {
    bool narrowed = true;
    for (unsigned round = 0; round < rounds; round++) {
        MonitorVerdict verdict = narrowed ? bound(pairing, &narrowed) : MONITOR_VALID;
        if (verdict != MONITOR_VALID)
            return verdict;
        deal(pairing);
        verdict = sweep_afresh(pairing);
        if (verdict != MONITOR_INVALID)
            return verdict;
        hurry_late_strays(pairing);
    }
    return MONITOR_UNDECIDED;
}

MonitorVerdict pair_strays(Container *container, Arena *arena, Sweep *sweep, unsigned rounds) {
    uint32_t count = container->stray_count;
    if (count == 0 || key_of(container->takers[0]) == container->end)
        return sweep(container, arena);
    Pairing pairing = {.container = container,
                       .sweep = sweep,
                       .claims = ALLOCATE(arena, Claim, count),
                       .by_deadline = ALLOCATE(arena, Keyed, count),
                       .dealt = ALLOCATE(arena, uint32_t, count),
                       .candidates = {.items = ALLOCATE(arena, Keyed, count)}};
    if (!pairing.claims || !pairing.by_deadline || !pairing.dealt || !pairing.candidates.items)
        return MONITOR_UNDECIDED;
    for (uint32_t i = 0; i < count; i++)
        pairing.claims[i] = (Claim){.deadline = container->end, .urgency = container->end};
    MonitorVerdict verdict = search(&pairing, rounds);
    arena_free(&pairing.scratch);
    return verdict;
}
