/* Decides whether objects are linearizable, each by the cheapest method that applies. */
#ifndef SOLVE_METHODS_H
#define SOLVE_METHODS_H

#include "models/encoder.h"
#include "solve/depth/first_try.h"
#include "solve/ladder_runner.h"
#include "solve/solver.h"
#include "sweep/columns.h"

/* A task whose problem has been given to the column kernels. */
typedef struct {
    Task *task;
    Time first_call; /* their times count from this */
} ColumnTask;

/* A solver keeps these buffers from one call to the next, so that small tasks allocate nothing. */
struct Solver {
    DeviceSession session;
    Encoder encoder;
    Problem problem;
    ColumnBatch columns;
    ARRAY(ColumnTask) column_tasks; /* by record */
    Index block_states, block_keys; /* packed.c's, for the block that it is translating */
    FirstTry first_try;
    ARRAY(LadderSearch) searches;
    uint64_t waiting_bytes; /* in the pools and first states of those */
};

/* Each task is one object, and its seconds count as already spent. Witnesses are not yet verified. */
linsweep_status decide_objects(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                               Request request);
/* Encodes a task's one object as the solver's problem. False if the object is malformed or too large. The
 * task's decision is left as an error for the first, and otherwise as unknown for want of memory or time. */
bool solver_encode(Solver *solver, const Rules *rules, Task *task);

TimeBudget budget_of(double spent, double timeout); /* a timeout of 0 is none */
/* Seconds for a shortcut, which must end even if the request has no timeout. */
double fraction_of_timeout(Request request, double fraction);

static inline Decision unknown_for(Reason reason) {
    return (Decision){.verdict = LINSWEEP_UNKNOWN, .time = TIME_NEVER, .reason = reason};
}

/* For work that failed, of which the last part may have been to encode an object. */
static inline Decision unknown_after_encoding(const Encoder *encoder) {
    return unknown_for(encoder->out_of_time ? REASON_TIMEOUT : REASON_MEMORY);
}

#endif
