/* Decides tasks whose model is a user's, and so may make a mistake: see models/audit.h. */
#ifndef SOLVE_GUARDED_H
#define SOLVE_GUARDED_H

#include "device/session.h"
#include "solve/solver.h"

/* Under any condition. A task in which a step faults is an error, or is unknown if the step met a limit. */
linsweep_status decide_guarded(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                               Request request);

/* If the status is that of a step's fault, makes that the task's decision and returns LINSWEEP_OK. */
linsweep_status blame_task(DeviceSession *session, const Rules *rules, Task *task, linsweep_status status);
/* For a task that has its decision already: gives the call's error the same words. */
linsweep_status explain_fault(DeviceSession *session, const Rules *rules, const Task *task,
                              linsweep_status status);

#endif
