#ifndef EXPLAIN_REASONS_H
#define EXPLAIN_REASONS_H

#include "explain/phrase.h"

/* Clauses that could follow "but". */
typedef struct {
    Remarks decisive;   /* each is enough to explain the failure */
    Remarks candidates; /* what might have explained the result, and does not */
} Reasons;

/* Goes through the ways in which the part `culprit` of a shrunk excerpt could have got its result. */
void find_reasons(Inquiry *inquiry, const Excerpt *excerpt, uint32_t culprit, Reasons *reasons);

#endif
