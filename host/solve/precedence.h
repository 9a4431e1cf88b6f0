/* Which operations of a task must take effect before which, straight from each condition's definition. This
 * is what --verify holds verdicts to, so the searches do not use it to reach them. */
#ifndef SOLVE_PRECEDENCE_H
#define SOLVE_PRECEDENCE_H

#include "solve/task.h"

/* One operation must precede another if they are of one group, and it ends before the other begins. It was
 * then also called earlier. */
typedef struct {
    Word group;
    Time begin, end;
} Extent;

/* Start with it zeroed. */
typedef struct {
    ARRAY(Extent) extents; /* object by object */
    Words firsts;          /* by object: where its extents begin */
    Word group_count;
} Precedence;

/* False without memory. It needs freeing even then. */
bool precedence_fill(Precedence *precedence, const Task *task, Condition condition);
void precedence_free(Precedence *precedence);

static inline Extent extent_of(const Precedence *precedence, uint32_t object, uint32_t operation) {
    return precedence->extents.items[precedence->firsts.items[object] + operation];
}

/* Why the task's witness breaks the order that the condition asks for, or NULL. */
const char *witness_order_violation(const Task *task, Condition condition, bool *no_memory);

#endif
