/* Why a task is invalid, found in two stages: where it first fails, and then the smallest excerpt that still
 * does. If the first stage finds an anomaly, that gives the excerpt, and there is no second.
 */
#ifndef EXPLAIN_DIAGNOSIS_H
#define EXPLAIN_DIAGNOSIS_H

#include "explain/alternatives.h"
#include "explain/anomaly/anomaly.h"
#include "explain/failure.h"
#include "explain/reasons.h"
#include "explain/shrink/prefix.h"

/* Start with a zeroed struct. */
typedef struct {
    /* From the first stage. Without real time no failure is the first, so only the second finds one. */
    bool has_failure;
    Failure failure;
    /* The counterexample was shown to pass without that completion. If not, time or memory ran out, and its
     * operation may be blameless. */
    bool is_located;
    Alternatives alternatives;
    Anomaly anomaly;
    /* The counterexample: all up to the failure, until the second stage shrinks it. It is empty if there was
     * no memory for it. */
    Excerpt minimal;
    /* From the second. */
    bool is_minimal; /* shrinking ran to its end */
    Prefix prefix;   /* that the counterexample follows */
    size_t idle;     /* how many crashed entries it leaves out, which are of no help */
    Reasons reasons;
    Text kind;          /* its name */
    bool lacked_memory; /* in either stage */
} Diagnosis;

/* Each stage takes up to `seconds`, and keeps the best that it has when time or memory runs out. `guess` is
 * the time at which the search failed. Both are false if there is no going on. */
bool diagnose_failure(Rechecker *rechecker, Time guess, double seconds, Diagnosis *diagnosis);
bool diagnose_cause(Rechecker *rechecker, double seconds, Diagnosis *diagnosis);
/* "time" or "memory", for a diagnosis that stopped short. */
static inline const char *what_ran_out(const Diagnosis *diagnosis) {
    return diagnosis->lacked_memory ? "memory" : "time";
}

void diagnosis_free(Diagnosis *diagnosis);

#endif
