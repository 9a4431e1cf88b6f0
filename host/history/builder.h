/* What the library needs of a linsweep_batch. */
#ifndef HISTORY_BUILDER_H
#define HISTORY_BUILDER_H

#include "history/history.h"
#include "linsweep.h"

/* Ends the last history, and returns them all; NULL if memory ran out at any point. The builder still owns
 * the batch, until linsweep_batch_clear. */
Batch *builder_finish(linsweep_batch *builder);

#endif
