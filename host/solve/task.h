/* What gets one verdict, and the verdict that it gets. */
#ifndef SOLVE_TASK_H
#define SOLVE_TASK_H

#include "models/objects.h"

/* Why a verdict is unknown. REASON_LIMIT: more time or memory would not help. */
typedef enum { REASON_TIMEOUT, REASON_MEMORY, REASON_LIMIT } Reason;

static inline const char *reason_name(Reason reason) {
    return reason == REASON_TIMEOUT ? "timeout" : reason == REASON_MEMORY ? "memory" : "limit";
}

typedef struct {
    linsweep_verdict verdict;
    /* If invalid: a completion by which the task has gone wrong, though not always the first. If unknown: the
     * completion that the search reached. TIME_NEVER if there is none. */
    Time time;
    Reason reason;          /* unknown only */
    const char *limit;      /* for REASON_LIMIT: which. If NULL, the task's fault says, or else its model */
    uint32_t open, crashed; /* unknown only: live operations open at that time, and crashed ones before it */
    linsweep_settler method;
} Decision;

/* What --verify made of an invalid verdict. */
typedef enum { CONFIRMATION_NONE, CONFIRMED, TOO_LARGE_TO_CONFIRM } Confirmation;

/* One step of an order that explains a history. An operation with substeps has one for each. */
typedef struct {
    uint32_t object;    /* an index in the task */
    uint32_t operation; /* an index in that object */
    Word choice;        /* which of the model's successors */
} WitnessStep;

typedef ARRAY(WitnessStep) Witness;

/* Is shown a state of an object's problem, as that is encoded with FIDELITY_LITERAL. */
typedef struct {
    void (*visit)(void *context, const Problem *problem, const Word *state);
    void *context;
} StateVisitor;

typedef struct TaskGraph TaskGraph; /* see dependency_graph.h */
void task_graph_delete(TaskGraph *graph);

typedef struct Trace Trace; /* see trace.h */
void trace_delete(Trace *trace);

/* One object; or all of a history's, under a condition that does not split by object. The caller sets the
 * first four fields and zeroes the rest. */
typedef struct {
    const Object *objects;
    uint32_t object_count;
    bool skips_columns; /* the column kernels have left it undecided already */
    bool may_go_on;     /* for finding cuts: more operations may follow, and show what none of these shows */

    bool is_hard; /* a brief search has failed on its provisional encoding */
    Decision decision;
    Fault fault; /* why the verdict is LINSWEEP_ERROR, or which limit a step met */
    Confirmation confirmation;
    ModelWarnings warnings;
    bool depends_on_nil_read; /* as in an Encoder; nil_reads.h narrows it to the tasks that need a warning */
    double seconds;           /* spent on the ladder */
    Witness witness;          /* if it is valid, and one was asked for */
    TaskGraph *graph; /* if that showed it invalid, and would take long to build again for explaining */
    Trace *trace;     /* under --trace */
} Task;

/* Most tasks own no memory, and there are millions of them, so the tests save two calls for each. */
static inline void task_free(Task *task) {
    if (task->fault.message.bytes)
        text_free(&task->fault.message);
    if (task->witness.items)
        ARRAY_FREE(task->witness);
    if (task->graph)
        task_graph_delete(task->graph);
    if (task->trace)
        trace_delete(task->trace);
    task->graph = NULL;
    task->trace = NULL;
}

#endif
