/* Histories and problems of transitions as columns, gathered for one launch of the column kernels. */
#ifndef SWEEP_COLUMNS_H
#define SWEEP_COLUMNS_H

#include "columns/layout.h"
#include "device/session.h"
#include "problem/problem.h"

/* A zeroed batch can be cleared, and then filled. */
typedef struct {
    Words input;
    ARRAY(ObjectRecord) records;
    uint64_t space, operations;
    Word longest;      /* history */
    Word flags;        /* of every block */
    Word shared_codes; /* where the table for problems with few states is, or 0 */
} ColumnBatch;

extern const Program columns_program;

void columns_clear(ColumnBatch *batch, const Options *options); /* the options may be NULL */
void columns_free(ColumnBatch *batch);

/* Adds so many bytes to the input, aligned for any of the layout's types. Returns where, in words; or 0
 * without memory, or past what an offset can count. */
Word columns_allocate(ColumnBatch *batch, size_t bytes);
/* Adds a history's records, of which the first is like this one but for its space. False without memory. */
bool columns_add_history(ColumnBatch *batch, ObjectRecord first);

/* Adds a block and a record for one problem. The record's times count from the problem's first call. False if
 * it does not suit the kernels, or without memory. */
bool columns_add_problem(ColumnBatch *batch, const Problem *problem);

Submission columns_submission(const ColumnBatch *batch, const DeviceTraits *traits);
/* Gives every record its final status, on a device or else on the host. */
linsweep_status columns_run(DeviceSession *session, ColumnBatch *batch);

#endif
