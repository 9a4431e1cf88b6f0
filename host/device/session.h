/* One thread's access to the devices, and its count of where the time goes.
 *
 * Work that is short and serial runs on the serial device. That is the host, unless the model has no host
 * build, --device names a CPU device, or --tune forces a kernel on a named device. A GPU gets what it is good
 * at: submissions of many records, and large rounds. */
#ifndef DEVICE_SESSION_H
#define DEVICE_SESSION_H

#include "base/clock.h"
#include "device/resources.h"
#include "device/submission.h"

typedef struct {
    Resources *resources;
    const Options *options;
    SelfTest test;
    bool keeps_to_host;               /* it uses no OpenCL device unless the model has no host build */
    size_t own_device;                /* for pool_entry: the device of its own queue */
    size_t turn;                      /* for pool_entry: the device that gets its next submission */
    Queue *host_queue, *device_queue; /* each is NULL until it is needed */
    PoolEntry *entry;                 /* of the device queue */

    linsweep_stats counts; /* not yet in the totals */
    double lap_began;      /* see session_lap */

    /* Of the call in progress. */
    linsweep_error *error; /* never NULL */
    double delay;          /* seconds of --timeout that were lost in waiting for a compiler or a device */
    bool out_of_time;      /* session_serial_queue failed because the delay used up the timeout */
    ModelFault fault;      /* for which a call has failed with LINSWEEP_MODEL_FAILED */
    uint32_t fault_time;   /* the completion that the search was at then, or TIME_NEVER */
    linsweep_error unread_error; /* what `error` points to if the caller wants none */
} DeviceSession;

void session_open(DeviceSession *session, Resources *resources, SelfTest test);
void session_close(DeviceSession *session);
void session_begin_call(DeviceSession *session, double delay, linsweep_error *error);
void session_end_call(DeviceSession *session);

linsweep_status session_check_stop(DeviceSession *session); /* fails once the run is stopped */
/* Fails if a record that a kernel has filled shows a fault, which the session then keeps. */
linsweep_status session_check_fault(DeviceSession *session, const ModelFault *fault, uint32_t time);
double session_seconds_left(const DeviceSession *session); /* of --timeout, after the delay */

/* The serial device's traits. The host may yet take its place, if a program takes too long to compile. */
const DeviceTraits *session_serial_traits(DeviceSession *session, const KernelSet *set);
/* A queue on the serial device with the program ready, or the host's if that takes too long to compile. */
linsweep_status session_serial_queue(DeviceSession *session, Program program, Queue **queue);
/* Makes a second program ready on an OpenCL device for which session_serial_queue has given a queue. Gives
 * that queue again, or NULL if the program is not ready in time. */
linsweep_status session_prepare_serial(DeviceSession *session, Program program, Queue **queue);
/* For a session whose serial device is the host: a queue on a GPU that has the program ready, or NULL. */
linsweep_status session_gpu_queue(DeviceSession *session, Program program, Queue **queue);
linsweep_status session_host_queue(DeviceSession *session, Queue **queue);
void session_release_space(DeviceSession *session); /* frees the workspaces of its queues */
/* Handles a failure of one of those queues. LINSWEEP_OK if the work can begin again elsewhere. */
linsweep_status session_note_failure(DeviceSession *session, const Queue *queue, linsweep_status status);

/* The device that would get a submission of this program now, or NULL. */
linsweep_status session_find_submitter(DeviceSession *session, Program program, PoolEntry **entry);
uint64_t session_submission_space(DeviceSession *session,
                                  const PoolEntry *entry); /* the most workspace, in words */
/* Runs a submission through the device's submitter. Unless this sets `*done`, the submission is as it was,
 * and the caller should run it on a queue of its own. `host_seconds` is a guess at how long the host would
 * take. */
linsweep_status session_submit(DeviceSession *session, PoolEntry *entry, const Submission *submission,
                               double host_seconds, bool *done);

/* Adds the time since the last lap to one of the session's counts, and returns it. */
static inline double session_lap(DeviceSession *session, double *seconds) {
    double lap = clock_seconds() - session->lap_began;
    session->lap_began += lap;
    *seconds += lap;
    return lap;
}

#endif
