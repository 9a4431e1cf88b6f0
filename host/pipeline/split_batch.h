/* A batch on its way through the solvers: its histories split into tasks, and what is known of each. */
#ifndef PIPELINE_SPLIT_BATCH_H
#define PIPELINE_SPLIT_BATCH_H

#include "solve/packed.h"

/* A history's objects, for one that has been split on the host. */
typedef struct {
    Split split;
    Fault fault; /* in its keys */
} Objects;

/* An object that the column kernels found valid has no task, and is only counted. */
typedef struct {
    uint32_t first, count; /* of its tasks */
    uint32_t pending;      /* those not yet decided */
    uint32_t object_count;
    uint32_t valid_in_columns, nil_dependent_in_columns;
    Objects *objects; /* or NULL */
    bool skipped, too_large, has_failure;
    bool has_success; /* is known to; otherwise its operations say */
} HistoryProgress;

/* A task's objects are made only while a thread needs them. */
typedef struct {
    uint32_t history, object;
    uint32_t operations;
    Value key; /* or VALUE_ABSENT */
    Task task;
} BatchTask;

/* A zeroed one can be opened, and opened again. */
typedef struct {
    Batch *batch;
    Rules rules;
    ARRAY(HistoryProgress) histories;
    ARRAY(BatchTask) tasks;
    Words undecided;                     /* the tasks that were, when it was opened */
    uint64_t operations;                 /* of those */
    double solver_seconds, seconds_each; /* that its packed histories took, and the share of each */
    PackedResults packed;
    Arena arena;
} SplitBatch;

/* Histories that are still packed go to the solver at once. */
linsweep_status split_batch_open(SplitBatch *split, Batch *batch, const Model *model, const Options *options,
                                 const linsweep_listener *listener, Solver *solver, linsweep_error *error);
void split_batch_free(SplitBatch *split);

/* Makes a history's objects available, if only the kernels have split it. No other thread may be using the
 * batch. False without memory. */
bool split_batch_unpack(SplitBatch *split, uint32_t history);

/* Tasks ready for a solver, and the memory that they point to. A zeroed one is empty. */
typedef struct {
    Words indices; /* in the batch, which the caller sets */
    ARRAY(Task) tasks;
    ARRAY(Object) objects;
    ARRAY(Operation) operations;
} Slice;

bool slice_fill(Slice *slice, const SplitBatch *split); /* false without memory */
void slice_free(Slice *slice);

#endif
