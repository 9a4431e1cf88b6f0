/* These sweeps go through the device's submitter, where they share a launch with those of other threads.
 * Their workspace is not kept, so they cannot be resumed. Each gets one launch, with a budget that nearly all
 * of them end within. */
#include "sweep/small.h"

#include "device/submitter.h"
#include "sweep/launch.h"

enum {
    LARGEST_CAPACITY = 1 << 12,
    MOST_EVENTS = 1 << 11,
    FEWEST_JOBS = 128,
    TINY_FEWEST_JOBS = 2,
    JOBS_PER_UNIT = 32, /* about the groups that a compute unit can run at once */
    BUDGET = 1 << 18,
    TINY_BUDGET = 1 << 11,
};
static const double HOST_SECONDS_PER_EVENT = 2e-6;

/* A job that wants a path or a survivor's counts is left out, since those must be read from the workspace. */
static bool is_small(const Job *job, const KernelSet *set) {
    const Plan *plan = &job->plan;
    const SweepInputShape *shape = &plan->stream->shape;
    return job->status == SWEEP_RUNNING && plan->stream->kernels == set &&
           shape->slot_count <= SLOTS_PER_WORD && plan->capacity <= LARGEST_CAPACITY &&
           shape->event_count <= MOST_EVENTS && !(plan->flags & SWEEP_TRACE) &&
           !(plan->counted && shape->count_words) && budget_is_open(job->budget);
}

/* Adds jobs from `*next` on, as many as one launch should have. Returns their number of events. */
static uint64_t fill_launch(DeviceSession *session, PoolEntry *entry, Launch *launch, Jobs *jobs,
                            size_t *next) {
    const DeviceTraits *traits = device_traits(entry->device);
    uint64_t most_space = session_submission_space(session, entry), events = 0;
    launch_clear(launch);
    launch->parallelism = group_parallelism(traits, PROGRAM_SMALL_GROUP);
    for (; *next < jobs->count && launch->jobs.count < (size_t)JOBS_PER_UNIT * traits->units; ++*next) {
        Job *job = &jobs->items[*next];
        if (!is_small(job, launch->program.set))
            continue;
        size_t input = INPUT_HEADER_WORDS + launch->input.count + job->plan.stream->words.count;
        bool fits = launch->space + launch_space_for(launch, &job->plan) <= most_space &&
                    submitter_can_take(device_submitter(entry->device), input,
                                       (launch->jobs.count + 1) * WORDS_IN(Sweep));
        if (!fits && launch->jobs.count)
            break;
        if (fits && launch_add(launch, job))
            events += job->plan.stream->shape.event_count;
    }
    return events;
}

static linsweep_status submit(DeviceSession *session, PoolEntry *entry, Launch *launch, uint64_t events) {
    Word budget = tuned(session->options, TUNE_TINY) ? TINY_BUDGET : BUDGET;
    Submission submission = launch_submission(launch, PROGRAM_SMALL_GROUP, budget);
    double began = clock_seconds();
    bool done;
    linsweep_status status =
        session_submit(session, entry, &submission, HOST_SECONDS_PER_EVENT * (double)events, &done);
    if (status != LINSWEEP_OK || !done)
        return status;
    status = launch_account(launch, PROGRAM_SMALL_GROUP, clock_seconds() - began,
                            device_traits(entry->device), session->error);
    if (status != LINSWEEP_OK)
        return pool_note_failure(&session->resources->pool, entry, status, session->error);
    for (size_t i = 0; i < launch->jobs.count; i++)
        if (launch->sweeps.items[i].result.status != SWEEP_RUNNING)
            session->counts.configurations += conclude_job(launch->jobs.items[i], &launch->sweeps.items[i]);
    return launch_check_faults(launch, session);
}

linsweep_status submit_small_jobs(DeviceSession *session, Jobs *jobs) {
    const PoolEntry *first = pool_entry(&session->resources->pool, 0);
    if (!jobs->count || !first || !device_traits(first->device)->is_parallel ||
        forces_a_kernel(session->options))
        return LINSWEEP_OK;
    Launch launch = {.program = {jobs->items->plan.stream->kernels, PROGRAM_SMALL_GROUP, false}};
    size_t count = 0, fewest = tuned(session->options, TUNE_TINY) ? TINY_FEWEST_JOBS : FEWEST_JOBS;
    for (size_t i = 0; i < jobs->count; i++)
        count += is_small(&jobs->items[i], launch.program.set);
    linsweep_status status = LINSWEEP_OK;
    for (size_t next = 0; count >= fewest && next < jobs->count && status == LINSWEEP_OK;) {
        PoolEntry *entry;
        status = session_find_submitter(session, launch.program, &entry);
        if (!entry)
            break;
        uint64_t events = fill_launch(session, entry, &launch, jobs, &next);
        if (launch.jobs.count)
            status = submit(session, entry, &launch, events);
    }
    launch_free(&launch);
    return status;
}
