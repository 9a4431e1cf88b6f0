/* Many small sweeps at once on a GPU, with a small group for each. */
#ifndef SWEEP_SMALL_H
#define SWEEP_SMALL_H

#include "device/session.h"
#include "sweep/job.h"

/* Ends those of the running jobs that it can. The others stay SWEEP_RUNNING, to begin again on the serial
 * device. */
linsweep_status submit_small_jobs(DeviceSession *session, Jobs *jobs);

#endif
