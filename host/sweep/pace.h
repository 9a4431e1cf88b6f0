/* Launching sweeps again and again, each time for as much work as keeps the launch short. */
#ifndef SWEEP_PACE_H
#define SWEEP_PACE_H

#include "device/session.h"
#include "sweep/launch.h"

/* Where a launch's sweeps are, and the kind of program that runs them there. */
typedef struct {
    Queue *queue;
    ProgramKind kind;
    Word budget;

    /* Of the last launch. */
    double seconds;
    Word most_work;
} Pace;

Pace pace_for(const DeviceSession *session, const Launch *launch, Queue *queue, ProgramKind kind);
/* Sizes the queue's buffers for the launch, and gives it the input. Unless this waits, the caller must
 * before it touches the launch's input again. */
linsweep_status send_input(DeviceSession *session, Launch *launch, Queue *queue, bool waits);
linsweep_status launch_once(DeviceSession *session, Launch *launch, Pace *pace);

#endif
