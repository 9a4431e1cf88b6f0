#ifndef EXPLAIN_FAILURE_H
#define EXPLAIN_FAILURE_H

#include "explain/excerpt.h"

/* The completion that ends the shortest invalid prefix that was found. */
typedef struct {
    Locus culprit;
    Time time;
    bool is_first; /* the prefix before it was shown to be valid */
} Failure;

/* The excerpt must be invalid. `guess` is where to look first, or TIME_NEVER. False if the inquiry has
 * failed. */
bool find_failure(Inquiry *inquiry, const Excerpt *excerpt, Time guess, Failure *failure);

/* The index of a part that the excerpt is known to hold. */
uint32_t part_at_locus(const Excerpt *excerpt, Locus place);

#endif
