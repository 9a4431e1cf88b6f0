/* Seeded random test cases: runs of simulated clients (generator.c), mutants of them (mutation.c), and the
 * same with tied times (clock.c). */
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
    bool atomic;           /* an operation takes all its substeps at once, so the history is linearizable */
    int peeks, drains;     /* per thousand operations on a container that has them */
} Workload;

/* Runs clients against the specification, so the history is valid under the model's default condition. */
TestCase make_valid_case(Rules rules, Workload workload, Random *random);

enum { SCRIPT_PROCESS = 1 << 20, MOST_SCRIPT_OPS = 32 };

/* Operations for one more client, which runs them on key 0, one after the other, while the other clients
 * stand still with their operations open. Their results and endings come from the specification. */
typedef struct {
    int start;   /* how many operations of the other clients are called before it runs */
    bool drains; /* it begins with as many removals as it takes to find the container empty */
    Op ops[MOST_SCRIPT_OPS];
    int count;
} Script;

/* As make_valid_case. The script's operations are the last `script->count` of SCRIPT_PROCESS. */
TestCase make_scripted_case(Rules rules, Workload workload, const Script *script, Random *random);

/* Changes one result, one outcome, or when a process ran. The mutant may still be valid. */
TestCase make_mutant(const TestCase *test, Random *random);

/* A case that is small enough for the oracle and close to the other verdict. It is nearly always invalid if
 * `wrong`, and else nearly always valid. */
TestCase make_near_miss(Rules rules, bool wrong, Random *random);

/* The same run as a coarse clock records it, in intervals of which many touch or have no length. Now and then
 * one overlaps its process's next. They are shuffled. The verdict may change. */
TestCase make_clocked(const TestCase *test, Random *random);
/* The same run on a clock that ticks steadily, and in order of call. A linearization of the run is one of
 * this too, and keeps its program order. */
TestCase make_coarse(const TestCase *test, int events_per_tick);

#endif
