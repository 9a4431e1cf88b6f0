/* Decides sequential consistency: by projections that may refute it quickly, and then by the whole search. */
#ifndef SOLVE_SEQUENTIAL_H
#define SOLVE_SEQUENTIAL_H

#include "solve/methods.h"

/* `parts` are the task's objects, each valid only if it is known to be sequentially consistent alone. */
linsweep_status decide_sequential(Solver *solver, const Rules *rules, Task *task, const Task *parts,
                                  Request request);

#endif
