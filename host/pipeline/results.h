/* The results of consecutive histories, which need nothing of the batch that they came from. */
#ifndef PIPELINE_RESULTS_H
#define PIPELINE_RESULTS_H

#include "pipeline/split_batch.h"

typedef struct ResultChunk {
    struct ResultChunk *next;
    uint64_t first_ordinal, history_count; /* skipped and omitted ones included */
    double progress;                       /* or -1 */
    ARRAY(linsweep_result) results;
    ARRAY(linsweep_finding *) with_sentences;
    linsweep_stats counts;
    size_t bytes; /* roughly */
    Arena arena;
} ResultChunk;

/* For giving the first few failures a sentence. While it may, no other thread is using the batch. */
typedef struct {
    Solver *solver;
    Slice *slice;
    uint32_t count;
} Sentences;

/* As the options "json" and "omit-valid" ask. */
typedef struct {
    bool json;
    uint64_t omit_valid_from;
} ResultShape;

/* Of histories whose tasks are all decided. NULL without memory. */
ResultChunk *chunk_make(SplitBatch *split, size_t first, size_t end, ResultShape shape, Sentences sentences);
void chunk_free(ResultChunk *chunk);

#endif
