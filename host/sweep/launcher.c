#include "sweep/launcher.h"

enum {
    LEAST_BUDGET = 1 << 12,
    FIRST_CPU_BUDGET = 1 << 20,
    FIRST_GPU_BUDGET = 1 << 14,
    MOST_BUDGET = 1 << 29,
    TINY_BUDGET = 64,
    GPU_WIDE_SUPERSTEPS = 12, /* queued before the host looks again */
    TINY_WIDE_SUPERSTEPS = 2,
};
/* Short enough for a display's watchdog and for Ctrl-C, and long enough to hide the cost of a launch. */
static const double DEVICE_LAUNCH_SECONDS = 0.02, HOST_LAUNCH_SECONDS = 0.01;

Launcher launcher_for(const DeviceSession *session, const Launch *launch, Queue *queue, ProgramKind kind) {
    Word budget = (Word)MAX(FIRST_CPU_BUDGET / launch->jobs.count, (size_t)LEAST_BUDGET);
    if (queue_traits(queue)->is_parallel && kind != PROGRAM_WIDE)
        budget = FIRST_GPU_BUDGET;
    return (Launcher){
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

/* Lowers the budget to the most that any sweep may still do, so that none runs far past its limit of work. */
static Word cap_budget(const Launch *launch, Word budget) {
    uint64_t needed = 0;
    for (size_t i = 0; i < launch->jobs.count; i++) {
        const Job *job = launch->jobs.items[i];
        if (launch->sweeps.items[i].result.status == SWEEP_RUNNING)
            needed =
                MAX(needed, job->work_limit ? job->work_limit - MIN(job->work, job->work_limit) + 1 : budget);
    }
    return (Word)MIN(needed, (uint64_t)budget);
}

/* The budget at most doubles. It does not grow at all after a launch that used little of it, since that
 * launch's time says nothing about a full one. */
static void adjust_budget(Launcher *launcher) {
    double wanted = queue_traits(launcher->queue)->is_host ? HOST_LAUNCH_SECONDS : DEVICE_LAUNCH_SECONDS;
    double factor = MIN(wanted / launcher->seconds, launcher->most_work >= launcher->budget / 16 ? 2 : 1);
    launcher->budget =
        (Word)MAX(MIN(launcher->budget * factor, MOST_BUDGET), MIN(launcher->budget, LEAST_BUDGET));
}

linsweep_status launch_once(DeviceSession *session, Launch *launch, Launcher *launcher) {
    linsweep_status status = session_check_stop(session);
    if (status != LINSWEEP_OK)
        return status;
    const DeviceTraits *traits = queue_traits(launcher->queue);
    bool is_wide = launcher->kind == PROGRAM_WIDE;
    Word repeats = !is_wide || traits->is_host          ? 1
                   : tuned(session->options, TUNE_TINY) ? TINY_WIDE_SUPERSTEPS
                                                        : GPU_WIDE_SUPERSTEPS;
    Submission submission = launch_submission(
        launch, launcher->kind, is_wide ? launcher->budget : cap_budget(launch, launcher->budget));
    status = submission_run(launcher->queue, &submission,
                            is_wide ? launch->parallelism.items : (Word)launch->jobs.count, repeats,
                            session->error);
    launcher->seconds = session_lap(session, &session->counts.kernel_seconds);
    if (status != LINSWEEP_OK)
        return status;
    launcher->most_work = 0;
    for (size_t i = 0; i < launch->sweeps.count; i++)
        launcher->most_work = MAX(launcher->most_work, launch->sweeps.items[i].launch.work);
    adjust_budget(launcher);
    status = launch_account(launch, launcher->kind, launcher->seconds, traits, session->error);
    return status == LINSWEEP_OK ? launch_check_faults(launch, session) : status;
}
