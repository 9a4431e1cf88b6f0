/* One sweep whose rounds may grow large enough to share among the cores, or to be worth a GPU. */
#ifndef SWEEP_LARGE_H
#define SWEEP_LARGE_H

#include "sweep/launcher.h"

/* Runs a launch of one sweep until the sweep ends. The launch must have the wide kernel's parallelism.
 * `*queue` is the serial device's, which has the input. It is changed to the GPU's if the sweep ends or fails
 * there. */
linsweep_status run_large(DeviceSession *session, Launch *launch, Queue **queue);

#endif
