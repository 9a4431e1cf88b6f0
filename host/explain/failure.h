/* Finding where an invalid excerpt first goes wrong. */
#ifndef EXPLAIN_FAILURE_H
#define EXPLAIN_FAILURE_H

#include "explain/excerpt.h"

/* The completion that ends the shortest invalid prefix that was found. */
typedef struct {
    OperationId failing;
    Time time;
    bool is_first; /* the prefix before it was shown to be valid */
} Failure;

/* The excerpt must be invalid. `guess` is where to look first, or TIME_NEVER. False if the rechecker has
 * failed. */
bool find_failure(Rechecker *rechecker, const Excerpt *excerpt, Time guess, Failure *failure);

#endif
