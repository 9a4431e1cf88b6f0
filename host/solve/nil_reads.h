/* Under --nil-reads any, a task that is valid only because a read of nil matches anything gets a warning. */
#ifndef SOLVE_NIL_READS_H
#define SOLVE_NIL_READS_H

#include "solve/solver.h"

/* Like solve_tasks, but leaves `depends_on_nil_read` set only in the tasks that are known to deserve that
 * warning. */
linsweep_status solve_with_nil_read_warnings(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                                             Request request, linsweep_error *error);

#endif
