/* A shortcut to sequential consistency where a process's operations overlap: it looks for a linearization
 * that also keeps program order. A linearizable system whose clock is coarse always has one. */
#ifndef SOLVE_TIMED_ORDER_H
#define SOLVE_TIMED_ORDER_H

#include "solve/methods.h"

/* Makes the task valid if it finds such an order, and otherwise only adds to its seconds. `parts` are its
 * objects as separate.h leaves them, each with its decision under linearizability. */
linsweep_status try_timed_order(Solver *solver, const Rules *rules, Task *task, const Task *parts,
                                Request request);

#endif
