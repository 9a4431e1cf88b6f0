/* Decides problems by running their ladders. */
#ifndef SOLVE_LADDER_RUNNER_H
#define SOLVE_LADDER_RUNNER_H

#include "device/session.h"
#include "solve/ladder.h"

/* Gives every search its decision. */
linsweep_status run_ladders(DeviceSession *session, LadderSearch *searches, size_t count);

void ladder_search_free(LadderSearch *search);

#endif
