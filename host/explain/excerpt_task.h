/* Turning an excerpt back into a task, for the solver to decide or for writing out. */
#ifndef EXPLAIN_EXCERPT_TASK_H
#define EXPLAIN_EXCERPT_TASK_H

#include "explain/excerpt.h"

/* Start with a zeroed struct. */
typedef struct {
    ARRAY(Operation) operations; /* object by object */
    Words entries;               /* by operation: its index in the excerpt, or NONE for a filler */
    ARRAY(Object) objects;
} ExcerptTask;

/* Under quiescent consistency, dropping operations can leave a gap in a busy period, which would add an order
 * that the history did not have. A failed operation, the filler, then spans the gap, and times are no longer
 * the history's. The same goes for the operation that gives the rechecker's `start`, before all others. */
bool excerpt_task_make(Rechecker *rechecker, const Excerpt *excerpt, ExcerptTask *converted);
void excerpt_task_free(ExcerptTask *converted);

static inline Task as_task(const ExcerptTask *converted) {
    return (Task){.objects = converted->objects.items, .object_count = (uint32_t)converted->objects.count};
}

enum { LARGEST_BATCH = 16 };

/* How many excerpts of this size are worth one call of solve_excerpts. */
size_t batch_size_for(size_t entries);

/* Gives each of at most LARGEST_BATCH excerpts its verdict. `fraction` is as for rechecker_solve. */
void solve_excerpts(Rechecker *rechecker, const Excerpt *excerpts, size_t count, double fraction,
                    linsweep_verdict *verdicts);
linsweep_verdict solve_excerpt(Rechecker *rechecker, const Excerpt *excerpt, double fraction);

#endif
