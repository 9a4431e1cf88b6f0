/* One hard problem, with its rungs on as many cores as are idle. */
#ifndef SOLVE_SIDE_BY_SIDE_H
#define SOLVE_SIDE_BY_SIDE_H

#include "device/session.h"
#include "solve/ladder.h"

/* Goes on until the ladder is decided. The search's budget is charged the time on the clock, and not the sum
 * of the threads' times. */
linsweep_status run_side_by_side(DeviceSession *session, Ladder *ladder);

#endif
