/* Gathers work for one launch of the column kernels (kernels/columns/layout.h), and runs it. The work is
 * histories in a pack's blocks, or problems of transitions, which are written in the same form. */
#ifndef SWEEP_COLUMNS_H
#define SWEEP_COLUMNS_H

#include "columns/layout.h"
#include "device/session.h"
#include "problem/problem.h"

/* It starts zeroed. columns_clear empties it for the next launch, and keeps its memory. */
typedef struct {
    Words input;
    ARRAY(ObjectRecord) records;
    uint64_t space;      /* words of workspace */
    uint64_t operations; /* in all histories */
    Word longest;        /* the operations in the longest */
    Word flags;          /* BLOCK_ flags that every block is to have */
    Word shared_codes;   /* the offset of the table of actions for problems with few states, or 0 */
} ColumnBatch;

extern const Program columns_program;

void columns_clear(ColumnBatch *batch, const Options *options); /* the options may be NULL */
void columns_free(ColumnBatch *batch);

/* Adds so many bytes to the input, aligned for any of the layout's types. Returns their offset in words, or 0
 * without memory or if the input would grow too large. */
Word columns_allocate(ColumnBatch *batch, size_t bytes);
/* Adds a history's records. The first is a copy of `first`, with its `space` filled in. False without
 * memory. */
bool columns_add_history(ColumnBatch *batch, ObjectRecord first);

/* Adds a block and a record for one problem. The record's times count from the problem's first call. False if
 * it does not suit the kernels, or without memory. */
bool columns_add_problem(ColumnBatch *batch, const Problem *problem);

Submission columns_submission(const ColumnBatch *batch, const DeviceTraits *traits);
/* Gives every record its final status, on a device or else on the host. */
linsweep_status columns_run(DeviceSession *session, ColumnBatch *batch);

#endif
