/* What the rest of the library may ask of a checker, from the thread that owns it, between runs. */
#ifndef API_CHECKER_H
#define API_CHECKER_H

#include "device/resources.h"
#include "solve/solver.h"

#include <stdatomic.h>

const Options *checker_options(const linsweep_checker *checker);
const Model *checker_model(const linsweep_checker *checker);      /* NULL under --model auto */
const atomic_bool *checker_stop(const linsweep_checker *checker); /* set once it is cancelled */
Solver *checker_solver(linsweep_checker *checker);                /* the checker owns it */

/* Makes it ready for a call that does not go through checker_check, and gives what its threads share. */
Resources *checker_begin_call(linsweep_checker *checker);

/* Checks a batch that the caller keeps. The listener hears of every history. */
linsweep_status checker_check(linsweep_checker *checker, Batch *batch, const linsweep_listener *listener,
                              linsweep_error *error);

#endif
