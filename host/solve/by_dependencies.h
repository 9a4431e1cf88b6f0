/* Decides a task by its dependency graph, in linear time and under any condition. */
#ifndef SOLVE_BY_DEPENDENCIES_H
#define SOLVE_BY_DEPENDENCIES_H

#include "solve/solver.h"

typedef linsweep_status DecideTasks(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                                    Request request);

/* Tries that first, if the model has such a graph, and gives the tasks that are left to `otherwise`.
 * Witnesses are not yet verified. */
linsweep_status decide_by_dependencies(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                                       Request request, DecideTasks *otherwise);

#endif
