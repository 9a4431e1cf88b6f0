/* Why a task is invalid, found in two stages: where it first fails, and then the smallest excerpt that still
 * does.
 */
#ifndef EXPLAIN_DIAGNOSIS_H
#define EXPLAIN_DIAGNOSIS_H

#include "explain/alternatives.h"
#include "explain/failure.h"
#include "explain/reasons.h"

/* Start with a zeroed struct. */
typedef struct {
    /* From the first stage. Without real time no failure is the first, and the prefix is the whole task. */
    Failure failure;
    Excerpt prefix; /* up to the failure */
    Alternatives alternatives;
    /* From the second. */
    Excerpt minimal; /* the counterexample */
    bool is_minimal; /* shrinking ran to its end */
    Reasons reasons;
} Diagnosis;

/* Each stage takes up to `seconds`, and keeps the best that it has by then. `guess` is the time at which the
 * search failed. Both are false if the rechecker has failed. */
bool diagnose_failure(Rechecker *rechecker, Time guess, double seconds, Diagnosis *diagnosis);
bool diagnose_cause(Rechecker *rechecker, double seconds, Diagnosis *diagnosis);
void diagnosis_free(Diagnosis *diagnosis);

#endif
