/* A batch, and the record of which parts of it the workers have taken on. */
#ifndef PIPELINE_BATCH_WORK_H
#define PIPELINE_BATCH_WORK_H

#include "pipeline/split_batch.h"

typedef struct BatchWork {
    /* The worker that reads the batch sets these, before any other can see it. */
    Batch batch; /* unused if the run was given its batch */
    SplitBatch split;
    double compiler_wait;      /* the device pool's total, when the batch was read */
    uint64_t group_operations; /* a group of tasks is full with this many */
    bool groups_hard_tasks;    /* otherwise each is claimed alone */

    /* The run's lock guards the rest, and each history's `pending` and `has_failure`. */
    struct BatchWork *next;
    size_t claimed;      /* tasks of split.undecided, from the front */
    Words hard;          /* tasks that a brief try left unknown, which wait for the whole timeout */
    size_t hard_claimed; /* of those, from the front */
    size_t reported;     /* histories, from the front, whose results have been claimed */
    size_t users;        /* claims that have not been released */
    bool is_exclusive;   /* its one user may change it, so there can be no other claim */
} BatchWork;

void batch_work_reset(BatchWork *work); /* for a batch that has just been split */
void batch_work_free(BatchWork *work);

/* All the rest need the run's lock. */

typedef struct {
    bool is_hard;       /* these tasks have had a brief try already */
    uint32_t largest;   /* the operations of the largest */
    const Rules *rules; /* of them all */
} TaskClaim;

bool batch_work_has_tasks(const BatchWork *work); /* that can be claimed now */
/* Claims the next group of tasks, and lists them in `indices`, which is left empty without memory. */
TaskClaim batch_work_claim_tasks(BatchWork *work, Words *indices);
/* Takes note of the decisions that the claimed tasks now have. Those that a brief try left unknown become
 * hard, and can be claimed again. */
void batch_work_record_tasks(BatchWork *work, const Words *indices, bool was_brief);

typedef struct {
    size_t first, end; /* histories */
    bool is_exclusive; /* there is a failure to examine among them */
} ReportClaim;

/* Claims the next histories whose tasks are all decided. False if there are none. If failures are to get
 * sentences or be confirmed, a history with a failure waits until the batch has no other user. */
bool batch_work_claim_report(BatchWork *work, bool examines_failures, ReportClaim *claim);

void batch_work_release(BatchWork *work); /* ends a claim of either kind */
bool batch_work_is_done(const BatchWork *work);

#endif
