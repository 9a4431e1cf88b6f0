/* Makes real time hold program order.
 *
 * Among intervals, equal times overlap. So if a process calls at the instant of its last return, a
 * linearization may swap the two operations, which sequential consistency forbids. Once each operation is cut
 * short to return before its process's next call, every linearization keeps program order. The cut also adds
 * an order between processes, so a separated task that is not linearizable proves nothing. */
#ifndef SOLVE_SEPARATE_H
#define SOLVE_SEPARATE_H

#include "solve/task.h"

/* Start with it zeroed. */
typedef struct {
    ARRAY(Object) objects; /* the task's, with new times; or none, if no operation had to be cut short */
    ARRAY(Operation) operations;
} Separated;

/* False without memory. It needs freeing even then. */
bool separate(Separated *separated, const Task *task);
void separated_free(Separated *separated);

#endif
