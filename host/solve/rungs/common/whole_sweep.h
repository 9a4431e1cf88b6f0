/* For the rungs that sweep the whole problem. */
#ifndef SOLVE_RUNGS_COMMON_WHOLE_SWEEP_H
#define SOLVE_RUNGS_COMMON_WHOLE_SWEEP_H

#include "solve/rungs/rung.h"

/* The stream of the whole problem, which is built at the first call. NULL without memory. */
const EventStream *whole_stream(RungContext *context);

/* Moves `stuck` forward to where a sweep of the whole stream ended. */
void note_progress(RungContext *context, const Job *job);

/* The result of a sweep that passed the whole stream by real steps alone. It takes over the job's path. */
RungResult result_of_pass(const RungContext *context, Job *job);

#endif
