/* The sequential objects, and what the tests build on them: random histories, replay, exhaustive search. */
#ifndef TESTS_SEQUENTIAL_H
#define TESTS_SEQUENTIAL_H

#include "monitors/monitor.h"

typedef struct {
    uint32_t operations, clients;
    /* Percentages. */
    uint32_t adds;    /* of operations on a container */
    uint32_t crashes; /* of operations */
    uint32_t landed;  /* of crashed operations: those that take effect */
} Traffic;

/* Fills `accesses` with a valid history of distinct values, by running the object. */
Accesses run_clients(Monitor monitor, Traffic traffic, uint64_t *random, Access *accesses);

/* Changes a result, loses an operation or swaps two values, near `index`. Overlap may still excuse it. */
void falsify(Monitor monitor, Accesses history, Access *accesses, uint32_t index, uint64_t *random);

/* The history up to a time, with what is open then made crashed. */
Accesses cut_after(Accesses history, Time time, Access *accesses);

bool is_linearization(Monitor monitor, Accesses history, const Order *order);

enum { MOST_SEARCHED = 16 };
bool has_linearization(Monitor monitor, Accesses history);

uint32_t pick(uint64_t *random, uint32_t limit);

#endif
