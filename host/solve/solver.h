/* Decides tasks, many at a time. A solver belongs to one thread. */
#ifndef SOLVE_SOLVER_H
#define SOLVE_SOLVER_H

#include "solve/cuts.h"

typedef struct Solver Solver;
typedef struct Resources Resources;

Solver *solver_new(Resources *resources); /* NULL without memory */
void solver_free(Solver *solver);
const Options *solver_options(const Solver *solver);
/* While `keeps`, models that have a host build run there and not on an OpenCL device. */
void solver_keep_to_host(Solver *solver, bool keeps);

typedef struct {
    double timeout; /* seconds for each task; 0 is none */
    bool witness;   /* each valid task gets a witness, which has been checked by replaying it */
    double delay;   /* seconds of --timeout that the tasks have already lost waiting for an OpenCL compiler */
    bool skips_replay;   /* the witness is not replayed after all */
    bool is_widened;     /* for decide_objects: the objects are as retime.h makes them */
    bool is_provisional; /* a task that fails, and depends on a read of nil, will be solved again */
    bool is_speculative; /* the tasks are not the user's own, so a step that fails only leaves them unknown */
} Request;

/* Gives every task its decision. The rules may be any model's. Running out of time or memory gives the
 * verdict `unknown`. The call fails only for a lost device, a cancelled run, or an internal error such as a
 * witness that does not hold. */
linsweep_status solve_tasks(Solver *solver, const Rules *rules, Task *tasks, size_t count, Request request,
                            linsweep_error *error);

/* Replays a valid task's witness. For each of the steps from `from` up to `to`, appends to `states` the state
 * of that step's object after it, as text with a closing NUL. */
linsweep_status solver_describe(Solver *solver, const Rules *rules, const Task *task, size_t from, size_t to,
                                Text *states, linsweep_error *error);

/* The same replay, for a task of one object, which shows the visitor the state after one step. */
linsweep_status solver_visit_state(Solver *solver, const Rules *rules, const Task *task, size_t step,
                                   StateVisitor visitor, linsweep_error *error);

/* Finds the last cuts of a task in real time, whose model has `state_as_value` and no substeps. `values` is
 * the rules' table. Past a limit of the query, it gives those that it has reached. */
linsweep_status solver_find_cuts(Solver *solver, const Rules *rules, Values *values, const Task *task,
                                 CutsQuery query, Cuts *cuts, linsweep_error *error);

/* A second opinion on a task, from plain_search.h. It is unknown if that would take more than so much work,
 * or go past the deadline. */
linsweep_status solver_search_plainly(Solver *solver, const Rules *rules, const Task *task, uint64_t work,
                                      double deadline, linsweep_verdict *verdict, linsweep_error *error);

#endif
