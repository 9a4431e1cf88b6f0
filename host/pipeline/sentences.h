/* The stage after the search: a sentence and hints for each of a run's first few failures.
 *
 * Batches finish out of order, so a worker cannot know which failures will be the first. It writes as many
 * sentences as the run may still want, and those that turn out to be too many are dropped on delivery. */
#ifndef PIPELINE_SENTENCES_H
#define PIPELINE_SENTENCES_H

#include "pipeline/results.h"
#include "pipeline/task_group.h"

/* Tries to explain the first `most` failures of a chunk that was made from `split`. This unpacks histories
 * and adds to the batch's table of values, so no other thread may be using the batch. `scratch` is
 * overwritten. False without memory. */
bool add_sentences(ResultChunk *chunk, uint32_t most, SplitBatch *split, Solver *solver, TaskGroup *scratch);

/* Drops all but the first `most` sentences of a chunk. Returns how many of `most` it used up. */
uint32_t limit_sentences(ResultChunk *chunk, uint32_t most);

#endif
