/* Decides the histories that are still in a pack's columns, with no work on the host for each operation. */
#ifndef SOLVE_PACKED_H
#define SOLVE_PACKED_H

#include "solve/solver.h"

/* Whether the model and the options allow solve_packed. */
bool can_solve_packed(const Rules *rules, const Options *options);

typedef enum {
    PACKED_NOT_TRIED, /* it needs the general path, and its rows have not been checked */
    PACKED_MALFORMED,
    PACKED_SPLIT /* into objects, as split_history would. It has an operation that succeeded */
} PackedOutcome;

/* An object that the column kernels found invalid, or left undecided. */
typedef struct {
    uint32_t object;
    Value key;     /* or VALUE_ABSENT */
    Time wrong_by; /* TIME_NEVER if it is undecided */
} PackedFinding;

typedef struct {
    PackedOutcome outcome;
    uint32_t object_count;
    uint32_t nil_dependent;           /* objects that are valid only because a read of nil matches anything */
    uint32_t finding_count;           /* its findings follow those of the histories before it */
    uint32_t first_record, first_key; /* private to packed.c */
    bool is_wanted;                   /* the caller sets this, and zeroes the rest */
} PackedResult;

/* Start with it zeroed. It can be filled many times, and reuses its memory. */
typedef struct {
    ARRAY(PackedResult) histories;
    ARRAY(PackedFinding) findings;
    ARRAY(Value) keys; /* each block's keys, in the order in which the kernels number them */
} PackedResults;

/* `results->histories` needs an item for each of the batch's histories. Only packed ones may be wanted. */
linsweep_status solve_packed(Solver *solver, const Rules *rules, const Batch *batch, PackedResults *results,
                             linsweep_error *error);
void packed_results_free(PackedResults *results);

#endif
