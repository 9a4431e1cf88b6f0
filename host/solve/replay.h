/* Runs a witness through the model, with none of the search's rules: to check it, or to show its states. */
#ifndef SOLVE_REPLAY_H
#define SOLVE_REPLAY_H

#include "device/session.h"
#include "models/encoder.h"
#include "solve/task.h"

/* The steps whose states are wanted, as in solver_describe. Zeroed, it asks for none. */
typedef struct {
    size_t from, to;
    Text *states;         /* receives them as text, */
    StateVisitor visitor; /* unless this is set */
} ShownSteps;

/* Fails with LINSWEEP_INTERNAL_ERROR if the witness does not hold. */
linsweep_status replay_witness(DeviceSession *session, Encoder *encoder, const Rules *rules, const Task *task,
                               ShownSteps shown_steps);

#endif
