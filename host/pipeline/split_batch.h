/* A batch on its way through the solvers: its histories split into tasks, and what is known of each. */
#ifndef PIPELINE_SPLIT_BATCH_H
#define PIPELINE_SPLIT_BATCH_H

#include "solve/packed.h"

/* The objects of a history that has been split on the host, and not only by the column kernels. */
typedef struct {
    Split split;
    Fault fault; /* why it could not be split, if so */
} HistoryObjects;

/* What is known of one history. An object of a pack that the column kernels found valid has no task, and is
 * only counted. */
typedef struct {
    uint32_t first, count; /* of its tasks */
    uint32_t pending;      /* those not yet decided */
    uint32_t object_count;
    uint32_t rules; /* an index in the batch's */
    uint32_t valid_in_columns, nil_dependent_in_columns;
    HistoryObjects *objects; /* NULL until it is split on the host */
    bool skipped;            /* it gets no result */
    bool too_large;          /* memory ran out, so its result is unknown */
    bool has_rules;          /* false if no model could be chosen for it */
    bool has_failure;        /* one of its tasks is invalid */
    bool has_success;        /* an operation is known to have succeeded. If false, its operations tell */
} HistoryProgress;

/* Where a task is, and its decision. Its objects exist only while a TaskGroup holds them, so `task.objects`
 * is not to be followed. */
typedef struct {
    uint32_t history, object; /* the first, if it has all of the history's */
    uint32_t operations;      /* how many */
    Value key;                /* or VALUE_ABSENT */
    double own_seconds;       /* of the groups that it came first in, and that had no other history */
    Task task;
} BatchTask;

/* Start with it zeroed. It can be opened on one batch after another, and reuses its memory. */
typedef struct {
    Batch *batch;
    const Options *options;
    ARRAY(Rules) rules; /* one; or under --model auto, one for each model that was chosen */
    bool chooses_models;
    ARRAY(HistoryProgress) histories;
    ARRAY(BatchTask) tasks;
    Words undecided;                     /* indices of the tasks that opening it left undecided */
    uint64_t operations;                 /* in those tasks */
    double solver_seconds, seconds_each; /* that its packed histories took: in all, and on average */
    PackedResults packed;
    Arena arena;
} SplitBatch;

/* Splits the batch's histories into tasks. Those that are still in a pack's columns are first given to the
 * column kernels, through `solver`, which decides most of them at once. If `model` is NULL, one is chosen for
 * each history. */
linsweep_status split_batch_open(SplitBatch *split, Batch *batch, const Model *model, const Options *options,
                                 const linsweep_listener *listener, Solver *solver, linsweep_error *error);
void split_batch_free(SplitBatch *split);

/* For a history that has tasks. */
static inline const Rules *split_batch_rules(const SplitBatch *split, size_t history) {
    return &split->rules.items[split->histories.items[history].rules];
}

/* Makes a history's objects available, if only the kernels have split it. No other thread may be using the
 * batch. False without memory. */
bool split_batch_unpack(SplitBatch *split, uint32_t history);

#endif
