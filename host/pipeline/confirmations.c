#include "pipeline/confirmations.h"

linsweep_status confirm_failures(SplitBatch *split, size_t first, size_t end, Solver *solver,
                                 TaskGroup *scratch, linsweep_error *error) {
    (void)split, (void)first, (void)end, (void)solver, (void)scratch, (void)error;
    return LINSWEEP_OK;
}
