/* Decides objects under the order of their own times, each by the cheapest means that applies. */
#ifndef SOLVE_METHODS_H
#define SOLVE_METHODS_H

#include "models/encoder.h"
#include "solve/ladder.h"
#include "solve/solver.h"
#include "sweep/columns.h"

/* A task whose problem is in the columns. */
typedef struct {
    Task *task;
    Time first_call;
} ColumnTask;

/* It keeps its memory from one call to the next. */
struct Solver {
    DeviceSession session;
    Encoder encoder;
    Problem problem;
    ColumnBatch columns;
    ARRAY(ColumnTask) column_tasks; /* by record */
    Index block_states, block_keys; /* of the pack's block in hand */
    Searches searches;
};

/* Each task is one object, and its seconds count as already spent. Witnesses are not yet verified. */
linsweep_status decide_objects(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                               Request request);
/* Encodes a task's one object as the solver's problem. If it cannot, it decides the task instead. */
bool solver_encode(Solver *solver, const Rules *rules, Task *task);

TimeBudget budget_of(double spent, double timeout);
/* Seconds for a shortcut, which must end even if the request has no timeout. */
double share_of_timeout(Request request, double share);

static inline Decision unknown_for(Reason reason) {
    return (Decision){.verdict = LINSWEEP_UNKNOWN, .time = TIME_NEVER, .reason = reason};
}

#endif
