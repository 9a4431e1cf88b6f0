/* Makes sure that an invalid verdict does not rest on a false declaration in a user's model: see
 * models/audit.h. */
#ifndef SOLVE_AUDIT_H
#define SOLVE_AUDIT_H

#include "solve/methods.h"

/* decide_objects or decide_weakly. */
typedef linsweep_status (*Decide)(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                                  Request request);

/* Decides each invalid task again with the model's auditor, if it has one. A task that passes then is an
 * error. */
linsweep_status audit_invalid(Solver *solver, Decide decide, const Rules *rules, Task *tasks, size_t count,
                              Request request);

#endif
