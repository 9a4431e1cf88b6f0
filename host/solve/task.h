/* What gets one verdict, and the verdict that it gets. */
#ifndef SOLVE_TASK_H
#define SOLVE_TASK_H

#include "models/objects.h"

typedef enum { REASON_TIMEOUT, REASON_MEMORY, REASON_LIMIT } Reason;

typedef struct {
    linsweep_verdict verdict;
    /* Invalid: a completion by which it has gone wrong, though not always the first. Unknown: the completion
     * that the search reached. TIME_NEVER if there is none. */
    Time time;
    Reason reason;          /* unknown only */
    uint32_t open, crashed; /* unknown only: live operations open at that time, and crashed ones before it */
    linsweep_settler method;
} Decision;

/* One step of an order that explains a history. An operation with substeps has one for each. */
typedef struct {
    uint32_t object;    /* an index in the task */
    uint32_t operation; /* an index in that object */
    Word choice;        /* which of the model's successors */
} WitnessStep;

typedef ARRAY(WitnessStep) Witness;

/* One object; or all of a history's, under a condition that does not split by object. The caller sets the
 * first three fields and zeroes the rest. */
typedef struct {
    const Object *objects;
    uint32_t object_count;
    bool skips_columns; /* the column kernels have left it undecided already */

    Decision decision;
    Fault fault;             /* why the verdict is LINSWEEP_ERROR */
    uint32_t changed_writes; /* as in an Encoder */
    bool depends_on_nil_read;
    double seconds;  /* of search, if it was not easy */
    Witness witness; /* if it is valid, and one was asked for */
} Task;

static inline void task_free(Task *task) {
    if (task->fault.message.bytes)
        text_free(&task->fault.message);
    if (task->witness.items)
        ARRAY_FREE(task->witness);
}

#endif
