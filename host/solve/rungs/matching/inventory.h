/* What every pass over one container reads, and none changes: its operations, and facts about each value. */
#ifndef SOLVE_RUNGS_MATCHING_INVENTORY_H
#define SOLVE_RUNGS_MATCHING_INVENTORY_H

#include "solve/rungs/matching/schedule.h"

/* The value 0 stands for no item, so its crashed accesses are the crashed removals. */
typedef struct {
    Word adds;                         /* completed or crashed */
    Word removals;                     /* completed */
    Word first_crashed, crashed_count; /* its part of the inventory's `crashed` */
    Time last_peek;                    /* the latest call of a peek at it, or 0 */
    Time last_due;                     /* the latest completion of a result that shows it */
    bool is_drained;                   /* by a drain whose steps only the schedule keeps in order */
} ValueFacts;

typedef struct {
    ContainerHistory history;
    Schedule adds, results; /* a result is any completed operation but an addition */
    ARRAY(ValueFacts) values;
    Words crashed;    /* accesses, by value and then by call */
    Words next_empty; /* by result: the earliest call of one, from it on, that finds the container empty */
} Inventory;

/* Fills a zeroed inventory, which needs freeing even if this fails: without memory, or if too many operations
 * are open at once. */
bool inventory_fill(Inventory *inventory, const Problem *problem);
uint64_t inventory_bytes(const Inventory *inventory);
void inventory_free(Inventory *inventory);

/* The crashed access of a value that is next after `used` of them, if it was called before `horizon`; or
 * NONE. They are all alike, so the earliest go first. */
static inline Word next_crashed(const Inventory *inventory, Word value, Word used, Time horizon) {
    const ValueFacts *facts = &inventory->values.items[value];
    if (used >= facts->crashed_count)
        return NONE;
    Word access = inventory->crashed.items[facts->first_crashed + used];
    return inventory->history.accesses.items[access].call < horizon ? access : NONE;
}

#endif
