/* The bounds that real time puts on the reads of a sum. */
#ifndef SOLVE_RUNGS_SUMS_READ_BOUNDS_H
#define SOLVE_RUNGS_SUMS_READ_BOUNDS_H

#include "problem/problem.h"

/* Sets `*wrong_by` to the return of the first read that is out of bounds, or TIME_NEVER. The problem is a
 * sum. False without memory. */
bool find_read_out_of_bounds(const Problem *problem, Time *wrong_by);

#endif
