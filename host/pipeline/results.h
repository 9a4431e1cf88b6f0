/* The results of consecutive histories. A chunk owns all that its results point to, so it can wait for
 * delivery after its batch has been reused. */
#ifndef PIPELINE_RESULTS_H
#define PIPELINE_RESULTS_H

#include "pipeline/split_batch.h"

/* An invalid finding, which sentences.c may give a sentence. */
typedef struct {
    linsweep_finding *finding;
    uint32_t task;  /* in the batch */
    bool was_tried; /* an explanation was looked for */
} ChunkFailure;

typedef struct ResultChunk {
    struct ResultChunk *next;
    uint64_t first_ordinal, history_count; /* skipped and omitted ones included */
    double progress;                       /* the fraction of the input that ends with it, or -1 */
    ARRAY(linsweep_result) results;
    ARRAY(ChunkFailure) failures; /* in the order of the results */
    uint32_t hintless;            /* how many of the run's sentences, the last, get no hints */
    linsweep_stats counts;
    size_t bytes; /* roughly */
    Arena arena;
} ResultChunk;

/* As the options "json" and "omit-valid" ask. */
typedef struct {
    bool json;
    uint64_t omit_valid_from;
} ResultShape;

/* The results of the histories from `first` up to `end`, whose tasks must all be decided. They have no
 * sentences yet. NULL without memory. */
ResultChunk *chunk_make(const SplitBatch *split, size_t first, size_t end, ResultShape shape);
/* Brings the lines of the invalid results up to date with their findings. False without memory. */
bool chunk_rewrite_json(ResultChunk *chunk);
void chunk_free(ResultChunk *chunk);

#endif
