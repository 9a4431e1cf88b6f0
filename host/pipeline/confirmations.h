/* --verify for invalid verdicts. */
#ifndef PIPELINE_CONFIRMATIONS_H
#define PIPELINE_CONFIRMATIONS_H

#include "pipeline/task_group.h"

/* Sets the confirmation of each invalid task of the histories from `first` up to `end`. A verdict that turns
 * out to be wrong is an internal error. No other thread may be using the batch. */
linsweep_status confirm_failures(SplitBatch *split, size_t first, size_t end, Solver *solver,
                                 TaskGroup *scratch, linsweep_error *error);

#endif
