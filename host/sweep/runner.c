/* Many small jobs go to a GPU first (small.c). The rest run on the serial device (device/session.h), in turn:
 * the first job that has not ended opens a launch, later ones join it while they fit, and it is launched
 * until they have all ended. A job that may have large rounds gets a launch to itself, which can move
 * (large.c).
 *
 * A job whose sweep was cut short by a device's failure or by too short a trail stays SWEEP_RUNNING, and so
 * begins again. */
#include "sweep/runner.h"

#include "base/status.h"
#include "sweep/large.h"
#include "sweep/small.h"
#include "sweep/trail.h"

enum {
    LARGEST_CAPACITY = 1 << 28,
    LARGE_CAPACITY = 1 << 13, /* from here on a sweep can have rounds that are worth sharing */
    MOST_LARGE_JOBS = 4,      /* more than this are better run side by side */
    TRAIL_PER_EVENT = 3,
    TRAIL_GROWTH = 4,
};

typedef struct {
    DeviceSession *session;
    size_t job_count; /* that were left for the serial device */

    /* Of the current launch. */
    Launch launch;
    Queue *queue;
    bool is_large;     /* it is one sweep, for run_large */
    uint64_t borrowed; /* bytes, from the memory budget */
} Runner;

static Word pruning_flags(const Options *options) {
    static const Word flags[] = {[TUNE_NO_DOMINANCE] = SWEEP_NO_DOMINANCE,
                                 [TUNE_NO_EAGER] = SWEEP_NO_EAGER,
                                 [TUNE_NO_HIDING] = SWEEP_NO_HIDING,
                                 [TUNE_NO_TWINS] = SWEEP_NO_TWINS,
                                 [TUNE_NO_WANTED] = SWEEP_NO_WANTED};
    Word chosen = 0;
    for (size_t tune = 0; tune < LENGTH(flags); tune++)
        chosen |= tuned(options, (Tune)tune) ? flags[tune] : 0;
    return chosen;
}

/* ---- Choosing ---- */

static bool is_large(const Runner *runner, const Plan *plan) {
    const Options *options = runner->session->options;
    if (plan->flags & SWEEP_TRACE || forces_a_kernel(options))
        return false;
    return tuned(options, TUNE_TINY) ||
           (plan->capacity >= LARGE_CAPACITY && runner->job_count <= MOST_LARGE_JOBS);
}

/* A CPU core does best with a sweep to itself. */
static ProgramKind choose_kind(const Runner *runner, const DeviceTraits *traits, const Plan *plan) {
    const Options *options = runner->session->options;
    if (plan->flags & SWEEP_TRACE || tuned(options, TUNE_LANE))
        return PROGRAM_LANE;
    if (tuned(options, TUNE_WIDE))
        return PROGRAM_WIDE;
    return tuned(options, TUNE_GROUP) || traits->is_parallel ? PROGRAM_GROUP : PROGRAM_LANE;
}

/* Finds the queue, the program and the parallelism for a launch that begins with this job. */
static linsweep_status choose_launch(Runner *runner, const Plan *plan) {
    DeviceSession *session = runner->session;
    Program program =
        program_for(plan, choose_kind(runner, session_serial_traits(session, plan->stream->kernels), plan));
    linsweep_status status = session_serial_queue(session, program, &runner->queue);
    if (status != LINSWEEP_OK)
        return status;
    const DeviceTraits *traits = queue_traits(runner->queue);
    Launch *launch = &runner->launch;
    launch_clear(launch);
    launch->program = traits->is_host ? program_for(plan, choose_kind(runner, traits, plan)) : program;
    launch->parallelism = group_parallelism(traits, launch->program.kind);
    runner->is_large = is_large(runner, plan);
    if (runner->is_large || launch->program.kind == PROGRAM_WIDE)
        launch->parallelism = wide_parallelism(traits, session->options->jobs,
                                               MAX(plan->capacity, (uint64_t)launch->parallelism.items));
    return LINSWEEP_OK;
}

/* ---- Filling ---- */

static bool can_join(const Runner *runner, const Job *job) {
    Program program = program_for(&job->plan, choose_kind(runner, queue_traits(runner->queue), &job->plan));
    return job->status == SWEEP_RUNNING && budget_is_open(job->budget) && !is_large(runner, &job->plan) &&
           same_program(program, runner->launch.program);
}

static uint64_t bytes_for(const Runner *runner, const Plan *plan) {
    return sizeof(Word) * launch_space_for(&runner->launch, plan);
}

/* Scales a job's plan down until it fits in so many bytes. False if even one configuration does not. */
static bool shrink_to_fit(const Runner *runner, Job *job, uint64_t bytes) {
    Plan *plan = &job->plan;
    while (bytes_for(runner, plan) > bytes) {
        job->clipped = true;
        if (plan->capacity == 1)
            return false;
        plan->capacity = plan->capacity * 7 / 8;
        plan->trail_capacity -= plan->trail_capacity / 8;
        plan->width -= plan->width == NONE ? 0 : plan->width / 8;
    }
    return true;
}

static void run_out_of_memory(Job *job) {
    job->status = SWEEP_OVERFLOWED;
    job->clipped = true;
}

/* The first job gets what it needs, by borrowing if that is beyond the thread's allowance of memory. Others
 * join it only within the allowance. */
static void fill_launch(Runner *runner, Job *first, const Job *end) {
    Resources *resources = runner->session->resources;
    const DeviceTraits *traits = queue_traits(runner->queue);
    Launch *launch = &runner->launch;
    uint64_t allowance = memory_allowance(&resources->memory, traits, resources_threads(resources));
    uint64_t largest = MIN(traits->largest_buffer, (uint64_t)UINT32_MAX / 8 * 7 * sizeof(Word));
    if (bytes_for(runner, &first->plan) > allowance)
        runner->borrowed =
            memory_borrow(&resources->memory, traits, MIN(bytes_for(runner, &first->plan), largest));
    if (!shrink_to_fit(runner, first, MAX(runner->borrowed, allowance)) || !launch_add(launch, first))
        run_out_of_memory(first);
    if (runner->borrowed || runner->is_large || launch->program.kind == PROGRAM_WIDE)
        return;
    for (Job *job = first + 1; job < end; job++) {
        if (!can_join(runner, job))
            continue;
        uint64_t input = launch->input.count + job->plan.stream->words.count;
        if ((launch->space + input) * sizeof(Word) + bytes_for(runner, &job->plan) > allowance)
            break;
        if (!launch_add(launch, job))
            run_out_of_memory(job);
    }
}

/* ---- Running ---- */

static linsweep_status fetch_words(Runner *runner, Word offset, size_t count, Words *words) {
    if (!ARRAY_RESIZE(*words, count))
        return FAIL_NO_MEMORY(runner->session->error);
    queue_read(runner->queue, BUFFER_SPACE, offset, words->items, count);
    return count ? queue_wait(runner->queue, runner->session->error) : LINSWEEP_OK;
}

static linsweep_status fetch_path(Runner *runner, Job *job, const Sweep *sweep) {
    Words trail = {0};
    linsweep_status status =
        fetch_words(runner, sweep->space.trail, (size_t)sweep->trail.count * WORDS_IN(TrailStep), &trail);
    if (status == LINSWEEP_OK &&
        !trail_to_path(job->plan.stream, (const TrailStep *)trail.items, sweep->trail.count, &job->path))
        status = FAIL_NO_MEMORY(runner->session->error);
    ARRAY_FREE(trail);
    return status;
}

/* A job whose trail was too short is left running, to begin again with a longer one. */
static linsweep_status collect_result(Runner *runner, Job *job, const Sweep *sweep) {
    bool traces = job->plan.flags & SWEEP_TRACE, passed = sweep->result.status == SWEEP_PASSED;
    if (sweep->result.status == SWEEP_OVERFLOWED && traces && !job->clipped &&
        sweep->trail.count > sweep->trail.capacity / 2) {
        job->plan.trail_capacity *= TRAIL_GROWTH;
        return LINSWEEP_OK;
    }
    linsweep_status status = LINSWEEP_OK;
    if (passed && job->plan.counted)
        status = fetch_words(runner, sweep->result.best_counts, sweep->shape.count_words, &job->counts);
    if (passed && traces && status == LINSWEEP_OK)
        status = fetch_path(runner, job, sweep);
    if (status == LINSWEEP_OK)
        runner->session->counts.configurations += conclude_job(job, sweep);
    return status;
}

static linsweep_status run_launch(Runner *runner) {
    DeviceSession *session = runner->session;
    Launch *launch = &runner->launch;
    Launcher launcher = launcher_for(session, launch, runner->queue, launch->program.kind);
    linsweep_status status = send_input(session, launch, runner->queue, runner->is_large);
    if (status == LINSWEEP_OK && runner->is_large)
        status = run_large(session, launch, &runner->queue);
    while (status == LINSWEEP_OK && launch_is_running(launch))
        status = launch_once(session, launch, &launcher);
    for (size_t i = 0; i < launch->jobs.count && status == LINSWEEP_OK; i++)
        status = collect_result(runner, launch->jobs.items[i], &launch->sweeps.items[i]);
    if (status != LINSWEEP_OK)
        queue_wait(runner->queue, NULL);
    session_lap(session, &session->counts.transfer_seconds);
    return status;
}

/* If the serial device lacked memory, the jobs have overflowed. After any other failure they begin again,
 * without a GPU. */
static linsweep_status recover_from_failure(Runner *runner, const Queue *serial_queue,
                                            linsweep_status status) {
    for (size_t i = 0; i < runner->launch.jobs.count; i++) {
        Job *job = runner->launch.jobs.items[i];
        if (job->status != SWEEP_RUNNING)
            continue;
        job->avoids_gpu = true;
        /* A refutation in this launch may have closed the budget, and has now been lost. */
        job->budget->closed = false;
        if (status == LINSWEEP_NO_MEMORY && runner->queue == serial_queue)
            run_out_of_memory(job);
    }
    return status == LINSWEEP_NO_MEMORY ? LINSWEEP_OK
                                        : session_note_failure(runner->session, runner->queue, status);
}

static linsweep_status run_launch_from(Runner *runner, Job *first, const Job *end) {
    DeviceSession *session = runner->session;
    linsweep_status status = choose_launch(runner, &first->plan);
    /* That may have waited for a compiler, which counts against every job's time. */
    for (const Job *job = first; session->delay > 0 && job < end; job++)
        job->budget->allowed =
            MIN(job->budget->allowed, session->out_of_time ? 0 : session_seconds_left(session));
    if (status != LINSWEEP_OK) {
        first->budget->closed |= session->out_of_time;
        return session->out_of_time ? LINSWEEP_OK : status;
    }
    const Queue *serial_queue = runner->queue;
    fill_launch(runner, first, end);
    session_lap(session, &session->counts.transfer_seconds);
    if (runner->launch.jobs.count && (status = run_launch(runner)) != LINSWEEP_OK)
        status = recover_from_failure(runner, serial_queue, status);
    if (runner->borrowed) {
        session_release_space(session);
        memory_repay(&session->resources->memory, runner->borrowed);
        runner->borrowed = 0;
        first->budget->spent += session_lap(session, &session->counts.transfer_seconds);
    }
    return status;
}

static void begin_job(Job *job, const Options *options) {
    Plan *plan = &job->plan;
    job->reached = TIME_NEVER;
    job->status = plan->stream->shape.event_count ? SWEEP_RUNNING : SWEEP_PASSED;
    job->clipped = plan->capacity >= LARGEST_CAPACITY;
    plan->capacity = MIN(plan->capacity, (uint64_t)LARGEST_CAPACITY);
    plan->flags |= pruning_flags(options);
    plan->starts_tiny = tuned(options, TUNE_TINY);
    if (plan->flags & SWEEP_TRACE)
        plan->trail_capacity = TRAIL_PER_EVENT * (plan->stream->shape.event_count + plan->capacity);
}

linsweep_status run_jobs(DeviceSession *session, Jobs *jobs) {
    for (size_t i = 0; i < jobs->count; i++)
        begin_job(&jobs->items[i], session->options);
    session_lap(session, &session->counts.encoding_seconds);
    linsweep_status status = submit_small_jobs(session, jobs);
    Runner runner = {.session = session};
    for (size_t i = 0; i < jobs->count; i++)
        runner.job_count += jobs->items[i].status == SWEEP_RUNNING;
    for (size_t i = 0; i < jobs->count; i++)
        for (Job *job = &jobs->items[i]; job->status == SWEEP_RUNNING && status == LINSWEEP_OK;) {
            if (budget_is_open(job->budget))
                status = run_launch_from(&runner, job, jobs->items + jobs->count);
            else
                job->status = SWEEP_ABANDONED;
        }
    launch_free(&runner.launch);
    resources_add_totals(session->resources, &session->counts);
    return status;
}

void jobs_clear(Jobs *jobs) {
    for (size_t i = 0; i < jobs->count; i++) {
        ARRAY_FREE(jobs->items[i].counts);
        ARRAY_FREE(jobs->items[i].path);
    }
    jobs->count = 0;
}
