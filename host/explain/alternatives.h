#ifndef EXPLAIN_ALTERNATIVES_H
#define EXPLAIN_ALTERNATIVES_H

#include "explain/excerpt.h"

enum { MOST_ALTERNATIVES = 32 };

/* Every value that the failing operation could have found in a register, or taken from a container. */
typedef struct {
    Value values[MOST_ALTERNATIVES];
    size_t count; /* 0 unless the list is known to be complete */
} Alternatives;

/* `prefix` keeps real time, and ends with its first failure, the part `culprit`. */
void find_alternatives(Inquiry *inquiry, const Excerpt *prefix, uint32_t culprit, Alternatives *alternatives);

#endif
