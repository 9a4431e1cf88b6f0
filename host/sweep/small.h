/* Many small sweeps at once on a GPU, with a small group for each. */
#ifndef SWEEP_SMALL_H
#define SWEEP_SMALL_H

#include "device/session.h"
#include "sweep/job.h"

/* Ends those of the running jobs that it can. The others are left to begin again at home. */
linsweep_status submit_small_jobs(DeviceSession *session, Jobs *jobs);

#endif
