/* Why a task is invalid. */
#ifndef EXPLAIN_DIAGNOSIS_H
#define EXPLAIN_DIAGNOSIS_H

#include "explain/alternatives.h"
#include "explain/failure.h"
#include "explain/reasons.h"

/* A zeroed one is ready. */
typedef struct {
    Failure failure; /* never the first, under a condition that does not keep real time */
    Excerpt prefix;  /* up to the failure, under one that does */
    Alternatives alternatives;

    Excerpt minimal;
    bool is_minimal; /* shrinking ran to its end */
    Reasons reasons;
} Diagnosis;

/* Each takes up to `seconds`, and keeps the best that it has by then. The second needs the first.
 * `guess` is the decision's time. Both are false if the inquiry has failed. */
bool diagnose_failure(Inquiry *inquiry, Time guess, double seconds, Diagnosis *diagnosis);
bool diagnose_cause(Inquiry *inquiry, double seconds, Diagnosis *diagnosis);
void diagnosis_free(Diagnosis *diagnosis);

#endif
