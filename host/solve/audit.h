/* Makes sure that an invalid verdict does not rest on a false declaration in a user's model: see
 * models/audit.h. */
#ifndef SOLVE_AUDIT_H
#define SOLVE_AUDIT_H

#include "solve/by_dependencies.h"

/* Decides each invalid task again with the model's auditor, if it has one. A task in which a step then
 * faults is an error. */
linsweep_status audit_invalid(Solver *solver, DecideTasks *decide, const Rules *rules, Task *tasks,
                              size_t count, Request request);

#endif
