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

/* The excerpt must be invalid. `guess` is where to look first, or TIME_NEVER. If time or memory runs out it
 * gives the best that it has, or if it has none is false. */
bool find_failure(Rechecker *rechecker, const Excerpt *excerpt, Time guess, Failure *failure);

#endif
