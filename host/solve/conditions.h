/* Quiescent consistency, sequential consistency and serializability. */
#ifndef SOLVE_CONDITIONS_H
#define SOLVE_CONDITIONS_H

#include "solve/methods.h"

linsweep_status decide_weakly(Solver *solver, const Rules *rules, Task *tasks, size_t count, Request request);

#endif
