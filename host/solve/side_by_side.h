/* One hard problem, with its rungs on as many cores as are idle. */
#ifndef SOLVE_SIDE_BY_SIDE_H
#define SOLVE_SIDE_BY_SIDE_H

#include "solve/climb.h"

/* Goes on until the climb is decided. Its budget is charged the time on the clock, and not each thread's. */
linsweep_status climb_side_by_side(DeviceSession *session, Climb *climb);

#endif
