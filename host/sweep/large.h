/* One sweep whose rounds may grow large enough to share among the cores, or to be worth a GPU. */
#ifndef SWEEP_LARGE_H
#define SWEEP_LARGE_H

#include "sweep/pace.h"

/* Runs a launch of one sweep, which has a wide team, until it ends. `*queue` is its home, and in the end
 * where its workspace is, or where it failed. */
linsweep_status run_large(DeviceSession *session, Launch *launch, Queue **queue);

#endif
