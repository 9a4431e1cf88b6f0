/* The peeks of a stack, for the check that eliminates its values from the bottom up.
 *
 * A value can be the bottom one only if each of its peeks is open in a gap that no other value occupies.
 * Before and after the gaps that it occupies itself, that is a free gap. Among them, it is a gap that only
 * one value occupies. So a peek waits on up to three ranges, and is satisfied by the first. */
#ifndef MONITORS_STACK_PEEKS_H
#define MONITORS_STACK_PEEKS_H

#include "monitors/occupancy.h"
#include "monitors/waiting_ranges.h"

typedef struct {
    Container *container;
    Occupancy occupancy; /* a second copy, which yields the gaps that at most one value occupies */
    WaitingRanges outside, inside;
    uint32_t *waiting; /* by lifetime: how many of its peeks are not satisfied */
    Gap *satisfied_in; /* by peek, or NO_INDEX */
    uint32_t *owners;  /* the buffer for waiting_ranges_free_gap */
} StackPeeks;

/* For a container that has peeks. Those of a value that occupies no gap need not wait. False without memory.
 */
bool stack_peeks_init(StackPeeks *peeks, Arena *arena, Container *container);

/* Offers a gap that is free, or else one that at most one value occupies. Returns how many lifetimes have
 * just had their last peek satisfied, and lists them in `owners`. */
uint32_t stack_peeks_offer(StackPeeks *peeks, Gap gap, bool is_free);

/* Brings forward the deadline of each unmatched add that was certainly pushed between another value and a
 * peek at that. After an invalid verdict deadlines are only guesses, and for an add that left too late it is
 * enough that it may have been. False without memory. */
bool stack_peeks_set_deadlines(Container *container, Arena *arena, bool is_valid);

/* Places the peeks of a value that is pushed and popped in these gaps: those that go just after its push,
 * just before its pop, or in a gap between. */
typedef enum { PEEKS_AFTER_PUSH, PEEKS_BETWEEN, PEEKS_BEFORE_POP } PeekPlace;
void stack_peeks_place(const StackPeeks *peeks, uint32_t lifetime, GapRange held, PeekPlace place);

#endif
