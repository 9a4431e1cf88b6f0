/* Seeded random test cases: runs of simulated clients (generator.c), and mutants of them (mutation.c). */
#ifndef ORACLE_GENERATOR_H
#define ORACLE_GENERATOR_H

#include "case.h"

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

int random_below(Random *random, int bound);

enum { ALL_DISTINCT = 0, MOST_CLIENTS = 16 };

typedef struct {
    int ops, clients, keys;
    int values;            /* how many there are to write, or ALL_DISTINCT */
    int crashes, failures; /* per thousand operations */
} Workload;

/* Runs clients against the specification, so the history is valid under the model's default condition. */
TestCase make_valid_case(Rules rules, Workload workload, Random *random);

/* Changes one result, one outcome, or when a process ran. The mutant may still be valid. */
TestCase make_mutant(const TestCase *test, Random *random);

/* A case that is small enough for the oracle and close to the other verdict. It is nearly always invalid if
 * `wrong`, and else nearly always valid. */
TestCase make_near_miss(Rules rules, bool wrong, Random *random);

#endif
