#ifndef SOLVE_FIND_CUTS_H
#define SOLVE_FIND_CUTS_H

#include "device/session.h"
#include "models/encoder.h"
#include "solve/cuts.h"

/* As solver_find_cuts. */
linsweep_status find_cuts(DeviceSession *session, Encoder *encoder, const Rules *rules, Values *values,
                          const Task *task, CutsQuery query, Cuts *cuts);

#endif
