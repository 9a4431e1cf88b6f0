/* Histories of any length with a planted violation, which an argument makes certain, so that they need no
 * oracle. The arguments need a condition that keeps real time. */
#ifndef ORACLE_VIOLATIONS_H
#define ORACLE_VIOLATIONS_H

#include "generator.h"

typedef struct {
    TestCase valid;   /* what the clients really saw */
    TestCase invalid; /* the same, with a few results falsified on key 0 */
    int earliest;     /* the first falsified completion: all before it has an explanation */
    int latest;       /* a completion by which there is certainly none */
} Planted;

int violation_count(ModelId model); /* how many kinds can be planted in the model's histories */

/* `kind` is below violation_count. The caller frees both cases. */
Planted plant_violation(Rules rules, Workload workload, int kind, Random *random);

#endif
