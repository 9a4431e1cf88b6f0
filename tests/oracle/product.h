/* Gives test cases to linsweep, through its public interface alone. */
#ifndef ORACLE_PRODUCT_H
#define ORACLE_PRODUCT_H

#include "case.h"
#include "linsweep.h"

/* How to run the checker. None of this may change a verdict. */
typedef struct {
    const char *device, *tune;
    const char *jobs; /* or NULL */
    bool unverified;  /* "verify" is on unless this is set */
    bool packed;      /* the cases reach the checker as a pack */
} Setup;

typedef struct {
    linsweep_verdict verdict;
    int64_t operations;
    bool failed[MOST_KEYS];   /* a finding without a key counts as key 0 */
    int64_t event[MOST_KEYS]; /* the failing event of each key that failed */
    char remark[200];         /* the error, or why it is unknown */
} Answer;

/* These two print the reason and return NULL or false if the library refuses. */
linsweep_checker *product_new(Rules rules, Setup setup);
bool product_check(linsweep_checker *checker, bool packed, const TestCase *cases, int count, Answer *answers);

#endif
