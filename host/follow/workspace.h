/* What the checks of all of a followed history's objects share: the rules, the solver, and scratch memory.
 *
 * After a failure every check answers "unknown", and changes nothing. So callers need no error paths, and
 * look at the status once, at the end of a round. */
#ifndef FOLLOW_WORKSPACE_H
#define FOLLOW_WORKSPACE_H

#include "follow/limits.h"
#include "follow/window.h"
#include "models/encoder.h"
#include "models/summarizer.h"
#include "solve/solver.h"

typedef struct {
    Solver *solver;
    const Options *options;
    FollowLimits limits;
    Rules rules;
    Summarizing summarizing; /* it has the table of values */
    double deadline;         /* by clock_seconds, for every search; 0 is none */
    uint64_t new_from;       /* the first event of the round in hand */
    uint64_t repeated_work;  /* the earlier operations, and the items of states, that it has searched */
    ModelWarnings warnings;

    linsweep_status status; /* the first failure */
    linsweep_error *error;  /* receives its reason; may be NULL */
    Text message;           /* of the last check that was an error, or met a limit */

    LiveOperations opening, list; /* those of the check in hand */
    Window window;
    Task task;
    Encoder encoder; /* with the problem, for inspecting */
    Problem problem;
} Workspace;

typedef struct {
    linsweep_verdict verdict;
    Decision decision; /* its time means nothing */
    EventPlace place;  /* where that time is, or the error */
    bool blames_open;  /* the error is in an operation that is open, and so may yet fail */
    bool depends_on_nil_read;
} CheckResult;

void workspace_free(Workspace *workspace);

/* Fails the workspace for lack of memory unless `allocated`, or if summarizing has run out. Returns whether
 * nothing has failed. */
bool workspace_require(Workspace *workspace, bool allocated);

/* Makes the rules, in its table of values. A model that cannot be summarized fails the workspace. */
bool workspace_use_model(Workspace *workspace, const Model *model);

/* The model's, or one that has only `read_state` and `resume` for a model with `state_as_value`. */
const Summarizer *workspace_summarizer(const Workspace *workspace);

/* Decides the workspace's opening and list, and leaves the window and the task for the caller to look at.
 * A long list gets more than `request.timeout`, within --timeout. */
CheckResult workspace_solve(Workspace *workspace, const Rules *rules, Value key, Request request);

/* Only encodes the operations, which is an error if one is malformed, and adds to the warnings. */
CheckResult workspace_inspect(Workspace *workspace, const LiveOperations *operations, Value key);

/* Whether the value with which an open operation completes could replace the one that it was invoked with. */
bool may_change_value(const Rules *rules, const Operation *operation);
bool only_reads(const Rules *rules, const Operation *operation);

#endif
