#include "sweep/pace.h"

enum {
    LEAST_BUDGET = 1 << 12,
    FIRST_CPU_BUDGET = 1 << 20,
    FIRST_GPU_BUDGET = 1 << 14,
    MOST_BUDGET = 1 << 29,
    TINY_BUDGET = 64,
    GPU_WIDE_STEPS = 12, /* queued before the host looks again */
    TINY_WIDE_STEPS = 2,
};
/* Short enough for a display's watchdog and for Ctrl-C, and long enough to hide the cost of a launch. */
static const double DEVICE_LAUNCH_SECONDS = 0.02, HOST_LAUNCH_SECONDS = 0.01;

Pace pace_for(const DeviceSession *session, const Launch *launch, Queue *queue, ProgramKind kind) {
    Word budget = (Word)MAX(FIRST_CPU_BUDGET / launch->jobs.count, (size_t)LEAST_BUDGET);
    if (queue_traits(queue)->is_parallel && kind != PROGRAM_WIDE)
        budget = FIRST_GPU_BUDGET;
    return (Pace){
        .queue = queue, .kind = kind, .budget = tuned(session->options, TUNE_TINY) ? TINY_BUDGET : budget};
}

linsweep_status send_input(DeviceSession *session, Launch *launch, Queue *queue, bool waits) {
    Submission submission = launch_submission(launch, launch->program.kind, 0);
    submission_begin(queue, &submission);
    linsweep_status status = waits ? queue_wait(queue, session->error) : LINSWEEP_OK;
    double seconds = session_lap(session, &session->counts.transfer_seconds);
    for (size_t i = 0; i < launch->jobs.count; i++)
        launch->jobs.items[i]->budget->spent += seconds / (double)launch->jobs.count;
    return status;
}

/* No sweep runs far past its limit of work. */
static Word cap_budget(const Launch *launch, Word budget) {
    uint64_t needed = 0;
    for (size_t i = 0; i < launch->jobs.count; i++) {
        const Job *job = launch->jobs.items[i];
        if (launch->sweeps.items[i].status == SWEEP_RUNNING)
            needed =
                MAX(needed, job->work_limit ? job->work_limit - MIN(job->work, job->work_limit) + 1 : budget);
    }
    return (Word)MIN(needed, (uint64_t)budget);
}

/* A launch that ended long before its budget says nothing about a larger one. */
static void adjust_budget(Pace *pace) {
    double wanted = queue_traits(pace->queue)->is_host ? HOST_LAUNCH_SECONDS : DEVICE_LAUNCH_SECONDS;
    double factor = MIN(wanted / pace->seconds, pace->most_work >= pace->budget / 16 ? 2 : 1);
    pace->budget = (Word)MAX(MIN(pace->budget * factor, MOST_BUDGET), MIN(pace->budget, LEAST_BUDGET));
}

linsweep_status launch_once(DeviceSession *session, Launch *launch, Pace *pace) {
    linsweep_status status = session_check_stop(session);
    if (status != LINSWEEP_OK)
        return status;
    const DeviceTraits *traits = queue_traits(pace->queue);
    bool is_wide = pace->kind == PROGRAM_WIDE;
    Word steps = !is_wide || traits->is_host          ? 1
                 : tuned(session->options, TUNE_TINY) ? TINY_WIDE_STEPS
                                                      : GPU_WIDE_STEPS;
    Submission submission =
        launch_submission(launch, pace->kind, is_wide ? pace->budget : cap_budget(launch, pace->budget));
    status = submission_run(pace->queue, &submission, is_wide ? launch->team.size : (Word)launch->jobs.count,
                            steps, session->error);
    pace->seconds = session_lap(session, &session->counts.kernel_seconds);
    if (status != LINSWEEP_OK)
        return status;
    pace->most_work = 0;
    for (size_t i = 0; i < launch->sweeps.count; i++)
        pace->most_work = MAX(pace->most_work, launch->sweeps.items[i].work);
    adjust_budget(pace);
    return launch_account(launch, pace->kind, pace->seconds, traits, session->error);
}
