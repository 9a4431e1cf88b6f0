/* Decides sequential consistency: by projections that may refute it quickly, and then by the whole search. */
#ifndef SOLVE_SEQUENTIAL_H
#define SOLVE_SEQUENTIAL_H

#include "solve/methods.h"

/* `parts` are the task's objects, each with its decision under linearizability. */
linsweep_status decide_sequential(Solver *solver, const Rules *rules, Task *task, const Task *parts,
                                  Request request);

#endif
