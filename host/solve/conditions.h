/* Quiescent consistency, sequential consistency and serializability. */
#ifndef SOLVE_CONDITIONS_H
#define SOLVE_CONDITIONS_H

#include "solve/methods.h"

/* Like decide_objects, for those three conditions. A task may have any number of objects. */
linsweep_status decide_weakly(Solver *solver, const Rules *rules, Task *tasks, size_t count, Request request);

#endif
