/* The sums that crashed additions of one sign can make up. */
#ifndef SOLVE_RUNGS_SUMS_CRASHED_SUMS_H
#define SOLVE_RUNGS_SUMS_CRASHED_SUMS_H

#include "solve/rungs/sums/levels.h"

/* The crashed additions with one amount. They are spent in order of call. */
typedef struct {
    uint64_t amount;
    Word next, end; /* in `by_amount`: its members that are not spent */
} AmountClass;

typedef struct {
    const Terms *by_call;
    ARRAY(uint64_t) totals; /* of those, up to and including each */
    uint64_t divisor;       /* of all the amounts */
    Words reachable_from;   /* by small sum, over the divisor: the first time at which some of them make it */

    Terms by_amount;
    ARRAY(AmountClass) classes; /* by amount */
    Words spent;                /* a stack: the class of each addition that is spent */
    uint64_t spent_hash;        /* of those, whatever their order */
} CrashedSums;

/* Fills a zeroed struct, which needs freeing even if this fails for want of memory. */
bool crashed_sums_open(CrashedSums *sums, const Terms *by_call);
void crashed_sums_free(CrashedSums *sums);

uint64_t crashed_total(const CrashedSums *sums, Time by); /* of those that are called by a time */

/* False only if no subset of those that are called by a time has this sum. It ignores what is spent. */
bool crashed_may_reach(const CrashedSums *sums, uint64_t sum, Time by);

/* Spends at most so many that are called by a time, and have this sum. It prefers large amounts, and gives up
 * soon, so false proves nothing. It adds the steps that it took to `*steps`. */
bool crashed_spend(CrashedSums *sums, uint64_t sum, Time by, Word most, uint64_t *steps);

/* Takes back the last one that was spent, and returns it. */
const Term *crashed_refund(CrashedSums *sums);

#endif
