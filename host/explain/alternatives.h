/* The results that the failing operation could have had, as in "returned 3, but only 0 or 4 was possible". */
#ifndef EXPLAIN_ALTERNATIVES_H
#define EXPLAIN_ALTERNATIVES_H

#include "explain/excerpt.h"

enum { MOST_ALTERNATIVES = 32 };

typedef struct {
    Value values[MOST_ALTERNATIVES];
    size_t count; /* 0 unless the list is known to be complete */
    /* The value that the operation needed is among them. So it fails for what it wrote, as a cas can, and the
     * list does not explain that. */
    bool has_needed_value;
} Alternatives;

static inline bool alternatives_explain(const Alternatives *alternatives) {
    return alternatives->count && !alternatives->has_needed_value;
}

/* `prefix` keeps real time, and ends with its first failure, which is the entry `failing`. */
void find_alternatives(Rechecker *rechecker, const Excerpt *prefix, uint32_t failing,
                       Alternatives *alternatives);

#endif
