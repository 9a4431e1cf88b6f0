/* Decides the histories that are still in a pack's columns, with no work on the host for each operation. */
#ifndef SOLVE_PACKED_H
#define SOLVE_PACKED_H

#include "solve/solver.h"

/* Whether that can be done at all. */
bool can_solve_packed(const Rules *rules, const Options *options);

typedef enum {
    PACKED_NOT_TRIED, /* it needs the general path, and its rows have not been checked */
    PACKED_MALFORMED,
    PACKED_SPLIT /* into objects, as split_history would. It has an operation that succeeded */
} PackedOutcome;

/* An object that is not plainly valid. */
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
    uint32_t first_record, first_key; /* the solver's own */
    bool is_wanted;                   /* the caller's to set, with all else zeroed */
} PackedResult;

/* A zeroed one is empty, and its memory is reused. */
typedef struct {
    ARRAY(PackedResult) histories;
    ARRAY(PackedFinding) findings;
    ARRAY(Value) keys; /* by each block's numbers */
} PackedResults;

/* `results` has one for each of the batch's histories. Only those that are packed may be wanted. */
linsweep_status solve_packed(Solver *solver, const Rules *rules, const Batch *batch, PackedResults *results,
                             linsweep_error *error);
void packed_results_free(PackedResults *results);

#endif
