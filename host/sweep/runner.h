/* Runs sweeps to their ends: on which device, in which kernel, and in how much memory. */
#ifndef SWEEP_RUNNER_H
#define SWEEP_RUNNER_H

#include "device/session.h"
#include "sweep/job.h"

linsweep_status run_jobs(DeviceSession *session, Jobs *jobs);
void jobs_clear(Jobs *jobs);

#endif
