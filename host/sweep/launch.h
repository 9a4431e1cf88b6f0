/* A set of sweeps that one program runs together: their records, their places in the buffers, and what the
 * results mean for their jobs. launcher.h sends it to a device. */
#ifndef SWEEP_LAUNCH_H
#define SWEEP_LAUNCH_H

#include "device/session.h"
#include "sweep/job.h"

/* The work-items that share one sweep. In the lane kernel there is no sharing, and `items` is 0. */
typedef struct {
    Word items;
    Word run; /* places for candidates that each takes at a time */
} Parallelism;

/* The caller sets the first two fields. The rest start zeroed, or as launch_clear leaves them. */
typedef struct {
    Program program;
    Parallelism parallelism; /* the most that any of its sweeps will have, which sizes their candidates */

    ARRAY(Job *) jobs;
    ARRAY(Sweep) sweeps; /* by job */
    Words input;
    uint64_t space; /* words of workspace */
    /* The stream that was added last, and its offset in the input. Jobs in a row with one stream share a
     * copy. */
    const EventStream *last_stream;
    Word last_offset;
} Launch;

Program program_for(const Plan *plan, ProgramKind kind);
Parallelism group_parallelism(const DeviceTraits *traits,
                              ProgramKind kind); /* none, unless it is a group's */
Parallelism wide_parallelism(const DeviceTraits *traits, uint32_t cores, uint64_t capacity);

uint64_t launch_space_for(const Launch *launch, const Plan *plan); /* the words that adding it would take */
/* The caller must keep the space within what a Word can count. False without memory. */
bool launch_add(Launch *launch, Job *job);
/* For a launch of one sweep, between supersteps. The candidates' cells move, and the caller must zero
 * them. */
void launch_change_parallelism(Launch *launch, Parallelism parallelism);
void launch_clear(Launch *launch);
void launch_free(Launch *launch);

/* Prepares the sweeps to be sent, each to do about `budget` work. */
Submission launch_submission(Launch *launch, ProgramKind kind, Word budget);
/* After the sweeps have come back: charges the jobs for the work and the time, and abandons the sweeps that
 * may not go on. Fails if a record shows that the device is at fault. */
linsweep_status launch_account(Launch *launch, ProgramKind kind, double seconds, const DeviceTraits *traits,
                               linsweep_error *error);
/* After that: fails if a step of any sweep has faulted. */
linsweep_status launch_check_faults(const Launch *launch, DeviceSession *session);
bool launch_is_running(const Launch *launch);

/* The sum of the frontier's sizes at all past returns. */
static inline uint64_t configurations_kept(const Sweep *sweep) {
    return (uint64_t)sweep->result.kept_high << 32 | sweep->result.kept_low;
}

/* Copies the result of a sweep that has ended to its job, apart from what must be read from the workspace.
 * Returns how many configurations the sweep kept. */
uint64_t conclude_job(Job *job, const Sweep *sweep);

#endif
