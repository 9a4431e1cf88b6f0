/* Excerpts as objects again, for the solver to rule on and for writing out. */
#ifndef EXPLAIN_STAGING_H
#define EXPLAIN_STAGING_H

#include "explain/excerpt.h"

typedef struct {
    ARRAY(Operation) operations; /* object by object */
    Words parts;                 /* of each operation: its index in the excerpt, or NONE for a bridge */
    ARRAY(Object) objects;
} Staging;

/* Under quiescent consistency, a busy period that has lost the operations that held it together gets a
 * bridge: an operation that is open throughout, and fails. Times are then no longer the history's. */
bool stage(Inquiry *inquiry, const Excerpt *excerpt, Staging *staging);
void staging_free(Staging *staging);

static inline Task staged_task(const Staging *staging) {
    return (Task){.objects = staging->objects.items, .object_count = (uint32_t)staging->objects.count};
}

enum { LARGEST_BATCH = 16 };

/* How many excerpts of this size are worth one call of solve_excerpts. */
size_t batch_size_for(size_t parts);

/* Gives each of at most LARGEST_BATCH excerpts its verdict. `share` is as for inquiry_rule. */
void solve_excerpts(Inquiry *inquiry, const Excerpt *excerpts, size_t count, double share,
                    linsweep_verdict *verdicts);
linsweep_verdict solve_excerpt(Inquiry *inquiry, const Excerpt *excerpt, double share);

#endif
