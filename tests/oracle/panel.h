/* Trials under one set of rules, with the answers that they should get. Mismatches fail the running test. */
#ifndef ORACLE_PANEL_H
#define ORACLE_PANEL_H

#include "maker.h"
#include "subject.h"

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
int scaled(int count); /* by the rounds; at least 2 */
Dice dice_for(Rules rules);

typedef struct {
    bool valid;
    int first_failure[MOST_KEYS]; /* NEVER for a key that passes; 0 where the oracle cannot say more */
} Expectation;

typedef struct {
    Rules rules;
    Trial *trials;
    Expectation *expected;
    int count, valid_count;
} Panel;

/* Takes over the trial, and asks the oracle, or `reference` if the trial is too long for that. */
void panel_add(Panel *panel, Trial trial, const Answer *reference);
Panel panel_of_near_misses(Rules rules, int count);
Panel panel_under(const Panel *panel, Under condition); /* the same histories */
void panel_free(Panel *panel);

/* Checks them all in batches of `batch_size`, or in one if that is 0. A mismatch is shrunk, and printed as
 * EDN. The stats' pointers are not valid. */
linsweep_stats panel_check(const Panel *panel, Setup setup, int batch_size);

#endif
