/* Launches a set of sweeps again and again on one queue. It adjusts the budget of work after each launch, so
 * that the next takes a hundredth of a second or two. */
#ifndef SWEEP_LAUNCHER_H
#define SWEEP_LAUNCHER_H

#include "device/session.h"
#include "sweep/launch.h"

typedef struct {
    Queue *queue;
    ProgramKind kind;
    Word budget; /* of work, for each sweep in the next launch */

    /* Of the last launch. */
    double seconds;
    Word most_work; /* that any one sweep did */
} Launcher;

Launcher launcher_for(const DeviceSession *session, const Launch *launch, Queue *queue, ProgramKind kind);
/* Sizes the queue's buffers for the launch, and sends the input. If this is not told to wait, the caller must
 * wait for the queue before it changes or frees that input. */
linsweep_status send_input(DeviceSession *session, Launch *launch, Queue *queue, bool waits);
/* Sends the sweeps, runs them for one budget, fetches them, and charges their jobs. */
linsweep_status launch_once(DeviceSession *session, Launch *launch, Launcher *launcher);

#endif
