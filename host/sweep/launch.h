/* Sweeps that share one program and one launch: their places in the buffers, and what each launch does to
 * their jobs. */
#ifndef SWEEP_LAUNCH_H
#define SWEEP_LAUNCH_H

#include "device/submission.h"
#include "sweep/job.h"

/* The work-items that share one sweep. A zeroed team is none. */
typedef struct {
    Word size;
    Word run; /* candidates that each takes at a time */
} Team;

/* The caller sets the first two fields, and clears the rest. */
typedef struct {
    Program program;
    Team team; /* the largest that a sweep may have */

    ARRAY(Job *) jobs;
    ARRAY(Sweep) sweeps; /* by job */
    Words input;
    uint64_t space; /* words */
    const EventStream *last_stream;
    Word last_offset;
} Launch;

Program program_for(const Plan *plan, ProgramKind kind);
Team group_team(const DeviceTraits *traits, ProgramKind kind);
Team wide_team(const DeviceTraits *traits, uint32_t cores, uint64_t capacity);

uint64_t launch_space_for(const Launch *launch, const Plan *plan); /* words */
/* The space must stay within what a Word can count. False without memory. */
bool launch_add(Launch *launch, Job *job);
void launch_change_team(Launch *launch, Team team); /* of a launch of one sweep. Its candidates' cells move */
void launch_clear(Launch *launch);
void launch_free(Launch *launch);

/* Readies the sweeps to be sent, each for about so much work. */
Submission launch_submission(Launch *launch, ProgramKind kind, Word budget);
/* Takes what a launch did: shares its time among the jobs, and abandons the sweeps that may not go on. Fails
 * if one that is running did no work. */
linsweep_status launch_account(Launch *launch, ProgramKind kind, double seconds, const DeviceTraits *traits,
                               linsweep_error *error);
bool launch_is_running(const Launch *launch);

/* Ends a job whose sweep has ended, apart from what must be read from the workspace. Returns how many
 * configurations the sweep kept. */
uint64_t conclude_job(Job *job, const Sweep *sweep);

#endif
