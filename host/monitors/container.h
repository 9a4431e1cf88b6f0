/* What the monitors of containers share: a history as the lifetimes of its values.
 *
 * A value occupies the gaps after its add has completed and before its removal is called, since it is
 * certainly inside then. A peek at it narrows both, as the add precedes the peek and the removal follows it.
 * An add is unmatched if it certainly took effect and no completed removal returned its value. That value
 * stays until the end, unless it is matched with a crashed removal, which may have taken it. */
#ifndef MONITORS_CONTAINER_H
#define MONITORS_CONTAINER_H

#include "monitors/gaps.h"

#include <assert.h>

/* A value's time in the container. An empty result is a lifetime too, with no adder and an add in gap 0. */
typedef struct {
    /* The gaps in which each can happen, narrowed so that the add starts and ends no later than the removal.
     * The value occupies those strictly between add.last and removal.first. */
    GapRange add, removal;
    uint32_t adder, remover; /* accesses, or NO_INDEX */
    uint32_t last_peek;      /* an index among the container's, or NO_INDEX */
    Gap stays_until;         /* the first gap in which its add and its peeks can all have happened */
    bool is_unmatched;       /* it stays so when it is given a crashed removal */
    Gap deadline;            /* if unmatched: the gap by which the latest check needed it gone */
} Lifetime;

typedef struct {
    GapRange range;
    uint32_t access, lifetime;
    uint32_t previous; /* peek of the same value, or NO_INDEX */
} Peek;

typedef struct {
    Lifetime *lifetimes; /* in order of value, and then the empty results in order of call */
    uint32_t lifetime_count;
    Peek *peeks;
    uint32_t peek_count;
    Keyed *unmatched_adds; /* their lifetimes, keyed and sorted by add.last */
    uint32_t unmatched_count;
    /* The earliest crashed removals, as many as there are unmatched adds, keyed and sorted by first gap. If
     * there are too few, the rest are NO_INDEX in the last gap, which stands for staying to the end. */
    Keyed *crashed_removals;
    Gap end;
    /* The witness: accesses keyed by gap, in their order within each gap. NULL if none is wanted. */
    Keyed *steps;
    uint32_t step_count;
} Container;

static inline bool is_empty_result(const Lifetime *lifetime) { return lifetime->adder == NO_INDEX; }

static inline bool occupies_gaps(const Lifetime *lifetime) {
    return lifetime->add.last + 1 < lifetime->removal.first;
}

static inline Lifetime *unmatched_add(const Container *container, uint32_t index) {
    assert(index < container->unmatched_count);
    return &container->lifetimes[index_of(container->unmatched_adds[index])];
}

static inline void match_removal(Lifetime *lifetime, Keyed crashed_removal) {
    assert(lifetime->is_unmatched);
    lifetime->removal.first = MAX(key_of(crashed_removal), lifetime->stays_until);
    lifetime->remover = index_of(crashed_removal);
}

/* Appends to the witness. What happens only at the end need not happen, and is left out. */
static inline void place_step(Container *container, uint32_t access, Gap gap) {
    if (container->steps && access != NO_INDEX && gap < container->end)
        container->steps[container->step_count++] = keyed(gap, access);
}

/* Decides the history in which each unmatched add has the crashed removal that it was last given, and if that
 * is valid places the steps of a linearization. It is undecided only without memory.
 *
 * The checks of stacks and priority queues also set the unmatched adds' deadlines. After a valid verdict,
 * none of them can have a removal later than its deadline, unless another gets an earlier one. After an
 * invalid verdict, those whose removals come after their deadlines were in the way. */
typedef MonitorVerdict ContainerCheck(Container *container, Arena *arena);
ContainerCheck check_fifo_queue, check_stack, check_priority_queue, check_unordered_queue;

/* Looks for a matching of unmatched adds with crashed removals that `check` accepts, or for a proof that
 * there is none. It is undecided if it finds neither in so many rounds. */
MonitorVerdict search_matchings(Container *container, Arena *arena, ContainerCheck *check, unsigned rounds);

/* `witness` is NULL, or empty with a place for every access. `rounds` is for search_matchings. */
MonitorVerdict monitor_container(Arena *arena, Monitor monitor, Accesses accesses, unsigned rounds,
                                 Order *witness);

#endif
