/* What the monitors of containers share: a history as the stays of its values. */
#ifndef MONITORS_CONTAINER_H
#define MONITORS_CONTAINER_H

#include "monitors/moments.h"

/* A value's time in the container. Its core is the moments strictly between add.last and removal.first, at
 * which it is certainly inside. An empty result is a stay without an adder, added at moment 0. */
typedef struct {
    Span add, removal;       /* narrowed, so that the add starts and ends no later than the removal */
    uint32_t adder, remover; /* accesses, or NO_INDEX */
    bool stray;              /* added for certain, and taken by no completed removal */
    Moment deadline;         /* of a stray: by when the last sweep needed it gone */
} Stay;

typedef struct {
    Stay *stays; /* in order of value, and then the empty results */
    uint32_t stay_count;
    Keyed *strays; /* stays, in order of add.last */
    uint32_t stray_count;
    /* Crashed removals under their first moments, in order. There is one for each stray: those that had to be
     * made up are NO_INDEX, at the end. */
    Keyed *takers;
    Moment end;
    Keyed
        *steps; /* accesses under their moments; in order within each moment. NULL if no witness is wanted */
    uint32_t step_count;
} Container;

static inline bool is_empty_result(const Stay *stay) { return stay->adder == NO_INDEX; }
static inline bool has_core(const Stay *stay) { return stay->add.last + 1 < stay->removal.first; }
static inline Stay *stray_at(const Container *container, uint32_t stray) {
    return &container->stays[index_of(container->strays[stray])];
}

static inline void give_taker(Stay *stray, Keyed taker) {
    stray->removal.first = MAX(key_of(taker), stray->add.first);
    stray->remover = index_of(taker);
}

static inline void place(Container *container, uint32_t access, Moment moment) {
    if (container->steps && access != NO_INDEX && moment < container->end)
        container->steps[container->step_count++] = keyed(moment, access);
}

/* A sweep decides the history in which each stray has the taker it was given, and places the steps of a
 * linearization. It is undecided only without memory.
 *
 * The sweeps of stacks and priority queues also set deadlines. When valid: no stray can have a taker later
 * than its deadline, unless another gets an earlier one. When invalid: strays whose takers come after their
 * deadlines were in the way. */
typedef MonitorVerdict Sweep(Container *container, Arena *arena);
Sweep sweep_fifo_queue, sweep_stack, sweep_priority_queue, sweep_unordered_queue;

/* Looks for a pairing of strays with takers that `sweep` accepts, or for a proof that there is none. */
MonitorVerdict pair_strays(Container *container, Arena *arena, Sweep *sweep, unsigned rounds);

MonitorVerdict monitor_container(Arena *arena, Monitor monitor, Accesses accesses, unsigned rounds,
                                 Order *witness);

#endif
