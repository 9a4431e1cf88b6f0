/* Some of a batch's tasks, made ready for one call of a solver. */
#ifndef PIPELINE_TASK_GROUP_H
#define PIPELINE_TASK_GROUP_H

#include "pipeline/split_batch.h"

/* Start with it zeroed. It can be filled many times, and reuses its memory. */
typedef struct {
    Words indices;     /* of the tasks in the batch; the caller sets these */
    ARRAY(Task) tasks; /* an undecided copy of each, which points into the next two */
    ARRAY(Object) objects;
    ARRAY(Operation) operations;
} TaskGroup;

/* Fills in the rest from `indices`. It only reads the batch. False without memory. */
bool task_group_fill(TaskGroup *group, const SplitBatch *split);
void task_group_free(TaskGroup *group);

#endif
