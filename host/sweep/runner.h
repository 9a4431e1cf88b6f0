/* Runs jobs until their sweeps end, and chooses the device, the kernel and the memory for each. */
#ifndef SWEEP_RUNNER_H
#define SWEEP_RUNNER_H

#include "device/session.h"
#include "sweep/job.h"

/* Unless this fails, none is left with the status SWEEP_RUNNING. */
linsweep_status run_jobs(DeviceSession *session, Jobs *jobs);
void jobs_clear(Jobs *jobs); /* frees their results, and keeps the array */

#endif
