/* Cases that are too long for the oracle, and that the exact sweep on the host judges in its place. */
#ifndef ORACLE_REFERENCE_H
#define ORACLE_REFERENCE_H

#include "case_set.h"

typedef struct {
    int fewest_ops, most_ops, most_clients;
    int crashes; /* in a history, on average */
    /* No failing event may precede the exact sweep's. That holds if the sweep does not look ahead. */
    bool bounds_events;
} Sizes;

/* Simulated runs, of which about half are mutated until they are invalid. */
TestSet set_of_mutated_runs(Rules rules, Sizes sizes, int count);

#endif
