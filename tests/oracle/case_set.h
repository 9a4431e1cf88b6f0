/* Test cases that share their rules, with the answers that they should get. A mismatch fails the running
 * test. */
#ifndef ORACLE_CASE_SET_H
#define ORACLE_CASE_SET_H

#include "generator.h"
#include "product.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* From the environment: see docs/testing.md. */
typedef struct {
    const char *device;
    double rounds;
    uint64_t seed;
} Settings;

Settings settings(void);
int scaled(int count);          /* times Settings.rounds, and at least 2 */
Random random_for(Rules rules); /* seeded by Settings.seed and the rules */

/* Runs `test` for every model under every condition that it allows, as cmocka tests named MODEL/CONDITION
 * whose state is their Rules. `filter` picks tests by name, or is NULL. Returns the program's exit status. */
int run_for_all_rules(CMUnitTestFunction test, const char *filter);

typedef struct {
    bool valid;
    int first_failure[MOST_KEYS]; /* the earliest event that may be reported; NEVER for a key that passes */
} Expectation;

typedef struct {
    Rules rules;
    TestCase *cases;
    Expectation *expected;
    int count, valid_count;
} TestSet;

/* Both take ownership of the case. The first asks the oracle what to expect. */
void set_add(TestSet *set, TestCase test);
void set_add_expecting(TestSet *set, TestCase test, Expectation expected);

TestSet set_of_near_misses(Rules rules, int count);
TestSet set_padded(const TestSet *set);                       /* the same cases and verdicts; see padding.h */
TestSet set_under(const TestSet *set, ConditionId condition); /* the same histories */
void set_free(TestSet *set);

/* Checks them all in batches of `batch_size`, or in one if that is 0. A mismatch is shrunk, and printed as
 * a file. The stats' pointers are not valid. */
linsweep_stats set_check(const TestSet *set, Setup setup, int batch_size);

#endif
