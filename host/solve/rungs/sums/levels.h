/* A sum whose amounts all have one sign, arranged for a search. Such a sum only moves away from its start, so
 * its reads take effect in the order of their results. Those with one result form a level. */
#ifndef SOLVE_RUNGS_SUMS_LEVELS_H
#define SOLVE_RUNGS_SUMS_LEVELS_H

#include "problem/problem.h"

/* An operation. Its number is an amount, or a result less the start, without the sign. */
typedef struct {
    uint64_t number;
    Time call, due;
    Word origin;
    Word twin; /* of a completed addition: the last one before it that has its amount, or NONE */
} Term;

typedef ARRAY(Term) Terms;

typedef struct {
    uint64_t sum;
    Word reads_end;           /* its reads are those before this that no lower level has */
    Time last_call, last_due; /* among the reads of this level and the lower ones */
    Time first_due;           /* among the reads of this level and the higher ones */
    Time certain_call;        /* the last among the additions that return before `last_call` */
    Word called;              /* how many completed additions are called by `first_due` */
    uint64_t spare;           /* the most of `sum` that can come from crashed additions... */
    Word spare_level;         /* ...as this level shows, which is no lower */
} Level;

/* Additions of zero are left out. */
typedef struct {
    Terms reads;     /* by result, and then by call */
    Terms additions; /* the completed ones, by return */
    Terms crashed;   /* by call */
    Words by_call;   /* indices of `additions` */
    ARRAY(Level) levels;
} Levels;

bool has_one_sign(const Problem *problem);

/* Fills zeroed levels, which need freeing even if this fails for want of memory. The problem is a sum with
 * one sign, and its reads are within their bounds. */
bool levels_fill(Levels *levels, const Problem *problem);
void levels_free(Levels *levels);

void terms_sort_by_number(Terms *terms); /* and then by call */

#endif
