/* The depth-first search for a user's model, which only a device can run. Each step is a launch, so it is
 * thousands of times slower than a rung, and is kept for what the sweeps cannot do at all. */
#ifndef SOLVE_DEPTH_ON_DEVICE_H
#define SOLVE_DEPTH_ON_DEVICE_H

#include "device/session.h"
#include "solve/ladder.h"

/* For a search whose ladder has ended. If a weaker condition left more operations open than the sweeps have
 * slots, and no rung could go on, this does so with the time that is left. */
linsweep_status search_on_device(DeviceSession *session, LadderSearch *search);

#endif
