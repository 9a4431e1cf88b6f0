/* The results of consecutive histories, which need nothing of the batch that they came from. */
#ifndef CHECKER_PARCEL_H
#define CHECKER_PARCEL_H

#include "checker/load.h"

typedef struct Parcel {
    struct Parcel *next;
    uint64_t first_ordinal, history_count; /* skipped ones included */
    double progress;                       /* or -1 */
    ARRAY(linsweep_result) results;
    ARRAY(linsweep_finding *) with_sentences;
    linsweep_stats counts;
    size_t bytes; /* roughly */
    Arena arena;
} Parcel;

/* Writes a sentence for the first few failures. While it may, no other thread is using the load. */
typedef struct {
    Judge *judge;
    Slice *slice;
    uint32_t sentences;
} Narrator;

/* Of histories whose matters are all ruled on. NULL without memory. */
Parcel *parcel_make(const Load *load, size_t first, size_t end, Narrator narrator);
void parcel_free(Parcel *parcel);

#endif
