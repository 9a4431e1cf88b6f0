/* Reasons for a failure, in words, worked out from the effects of a counterexample. */
#ifndef EXPLAIN_REASONS_H
#define EXPLAIN_REASONS_H

#include "explain/phrase.h"

/* Clauses that could follow "but". */
typedef struct {
    StringList decisive;   /* each is enough to explain the failure */
    StringList candidates; /* what might have explained the result, and why it does not */
} Reasons;

/* Goes through the ways in which the entry `failing` of a shrunk excerpt could have got its result. */
void find_reasons(Rechecker *rechecker, const Excerpt *excerpt, uint32_t failing, Reasons *reasons);

#endif
