/* One thread's way to the devices, and its count of where the time goes.
 *
 * Work that is short and serial runs at home. That is the host, unless the model has no host build, --device
 * names a CPU device, or --tune forces a kernel on a named device. A GPU gets what it is good at: submissions
 * of many records, and large rounds. */
#ifndef DEVICE_SESSION_H
#define DEVICE_SESSION_H

#include "base/clock.h"
#include "device/resources.h"
#include "device/submission.h"

typedef struct {
    Resources *resources;
    const Options *options;
    SelfTest test;
    bool keeps_to_host; /* where it can */
    size_t seat, turn;  /* which device its own queue is on, and which gets its next submission */
    Queue *host_queue, *device_queue;
    PoolEntry *entry; /* of the device queue */

    linsweep_stats counts; /* not yet in the totals */
    double lap_began;

    /* Of the call in progress. */
    linsweep_error *error; /* never NULL */
    double delay;          /* seconds of --timeout that were lost to a compiler */
    bool out_of_time;      /* it has failed because that was all of them */
    linsweep_error unread_error;
} DeviceSession;

void session_open(DeviceSession *session, Resources *resources, SelfTest test);
void session_close(DeviceSession *session);
void session_begin_call(DeviceSession *session, double delay, linsweep_error *error);
void session_end_call(DeviceSession *session);

linsweep_status session_check_stop(DeviceSession *session); /* fails once the run is stopped */
double session_seconds_left(const DeviceSession *session);  /* of --timeout, after the delay */

/* Of home, as far as is known without a program. */
const DeviceTraits *session_serial_traits(DeviceSession *session, const KernelSet *set);
/* A queue at home on which the program is ready. It is the host's if a device takes too long to compile. */
linsweep_status session_serial_queue(DeviceSession *session, Program program, Queue **queue);
/* The same for a second program on a device that is home already. NULL if it is not ready in time. */
linsweep_status session_prepare_on(DeviceSession *session, Program program, Queue **queue);
/* A queue on a GPU that is not home, if one has the program ready; or else NULL. */
linsweep_status session_gpu_queue(DeviceSession *session, Program program, Queue **queue);
void session_release_space(DeviceSession *session); /* frees the workspaces of its queues */
/* Takes a failure of one of those queues. LINSWEEP_OK if the work can begin again elsewhere. */
linsweep_status session_note_failure(DeviceSession *session, const Queue *queue, linsweep_status status);

/* The device that would get a submission of this program now, or NULL. */
linsweep_status session_find_submitter(DeviceSession *session, Program program, PoolEntry **entry);
uint64_t session_submission_space(DeviceSession *session, const PoolEntry *entry); /* the most, in words */
/* Unless `*done`, the submission is as it was, and the caller should do the work at home. `host_seconds` is a
 * guess at what that would take. */
linsweep_status session_submit(DeviceSession *session, PoolEntry *entry, const Submission *submission,
                               double host_seconds, bool *done);
linsweep_status session_host_queue(DeviceSession *session, Queue **queue);

/* Adds the time since the last lap to one of the session's counts, and returns it. */
static inline double session_lap(DeviceSession *session, double *seconds) {
    double lap = clock_seconds() - session->lap_began;
    session->lap_began += lap;
    *seconds += lap;
    return lap;
}

#endif
