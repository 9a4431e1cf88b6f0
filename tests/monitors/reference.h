/* Plain sequential registers and containers, which share no code with the monitors, and what the tests build
 * on them: random histories, the replay of a witness, and exhaustive search. */
#ifndef TESTS_MONITORS_REFERENCE_H
#define TESTS_MONITORS_REFERENCE_H

#include "monitors/monitor.h"

typedef struct {
    uint32_t operations, clients;
    /* Percentages. */
    uint32_t adds;      /* of operations on a container */
    uint32_t crashes;   /* of operations */
    uint32_t effective; /* of crashed operations: those that take effect */
    uint32_t peeks;     /* of operations on a stack */
} Workload;

/* Fills `accesses` with a valid history of distinct values, by running the object. */
Accesses run_clients(Monitor monitor, Workload workload, uint64_t *random, Access *accesses);

/* Changes the first result at or after `index`, or swaps it with another. The history may still be valid. */
void falsify(Monitor monitor, Accesses history, Access *accesses, uint32_t index, uint64_t *random);

/* The history up to a time, with what is open then made crashed. */
Accesses cut_after(Accesses history, Time time, Access *accesses);

/* Whether `order` keeps real time, has every completed access, and gives each its result. */
bool is_linearization(Monitor monitor, Accesses history, const Order *order);

enum { MOST_SEARCHED = 16 };
/* By trying every order, of at most MOST_SEARCHED accesses. */
bool has_linearization(Monitor monitor, Accesses history);

/* A random number below `limit`, by SplitMix64. */
uint32_t pick(uint64_t *random, uint32_t limit);

#endif
