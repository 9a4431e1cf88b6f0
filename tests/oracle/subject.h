/* Trials put to the product, through its public interface. Only the writing of a pack goes behind that. */
#ifndef ORACLE_SUBJECT_H
#define ORACLE_SUBJECT_H

#include "linsweep.h"
#include "trial.h"

typedef struct {
    const char *device, *tune;
    const char *jobs; /* or NULL */
    bool unverified;  /* "verify" is on unless this is set */
    bool packed;      /* the trials reach the checker as a pack */
} Setup;

typedef struct {
    linsweep_verdict verdict;
    int64_t operations;
    bool failed[MOST_KEYS];   /* a finding without a key counts as key 0 */
    int64_t event[MOST_KEYS]; /* of each that failed */
    char remark[200];         /* the error, or why it is unknown */
} Answer;

/* These two print the reason and return NULL or false if the library refuses. */
linsweep_checker *subject_new(Rules rules, Setup setup);
bool subject_check(linsweep_checker *checker, bool packed, const Trial *trials, int count, Answer *answers);

#endif
