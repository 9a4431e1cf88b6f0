/* The warnings of a result: what a verdict rests on that its reader may not expect. */
#ifndef PIPELINE_WARNINGS_H
#define PIPELINE_WARNINGS_H

#include "pipeline/split_batch.h"

/* For a history whose tasks are all decided, and whose result has its findings. The warnings go in the arena.
 * False without memory. */
bool add_warnings(const SplitBatch *split, const History *history, const HistoryProgress *progress,
                  Arena *arena, linsweep_result *result);

#endif
