/* A worker's life is one loop: take a unit of work under the run's lock, do it without the lock, and record
 * it under the lock. Only run_worker, at the end of this file, locks and unlocks. The units are:
 *
 *   read     the next batch of histories, and split it into tasks
 *   solve    a group of one batch's tasks
 *   report   consecutive histories whose tasks are all decided: make their results, and then any sentences
 *   wait     for work, or for a core
 *
 * A worker first follows up on the batch that it has just worked on, which is still in its cache. So whoever
 * makes a report possible also takes it, and nobody else has to look for reports. Otherwise it helps with the
 * oldest batch that has tasks to spare, and it reads another only when none has.
 *
 * Tasks first get a brief timeout each, many to a group. Those that need more are hard. They are taken again
 * one at a time, so that they spread over the threads, and the results before them go out meanwhile. */
#include "base/clock.h"
#include "base/status.h"
#include "pipeline/confirmations.h"
#include "pipeline/run.h"
#include "pipeline/sentences.h"
#include "solve/nil_reads.h"

#include <assert.h>

/* In operations. A batch on the host fits its core's cache, and one for a device must be worth a launch. */
enum { HOST_BATCH = 1 << 14, CPU_BATCH = 1 << 15, GPU_BATCH = 1 << 17, LEAST_GROUP = 1 << 10 };
enum { BYTES_PER_OPERATION = 1024, GROUPS_PER_WORKER = 4 };
static const double BRIEF_SECONDS = 0.1, BRIEF_SECONDS_PER_OPERATION = 5e-6;

typedef enum { UNIT_NONE, UNIT_READ, UNIT_SOLVE, UNIT_REPORT, UNIT_WAIT } UnitKind;

typedef struct {
    UnitKind kind;
    BatchWork *work; /* its batch. Once it is recorded: the batch to follow up on, or NULL */
    struct {
        bool found_batch;
    } read;
    struct {
        const Rules *rules;
        double timeout;
        bool is_brief;
    } solve; /* its tasks are in the worker's group */
    struct {
        ReportClaim claim;
        uint32_t most_sentences;
        ResultChunk *chunk;
    } report;
} WorkUnit;

/* ---- The lists of batches, with the lock ---- */

static void add_spare(Run *run, BatchWork *work) {
    work->next = run->spares;
    run->spares = work;
}

static void add_in_progress(Run *run, BatchWork *work) {
    BatchWork **link = &run->in_progress;
    while (*link)
        link = &(*link)->next;
    work->next = NULL;
    *link = work;
}

static void retire(Run *run, BatchWork *work) {
    BatchWork **link = &run->in_progress;
    while (*link != work)
        link = &(*link)->next;
    *link = work->next;
    add_spare(run, work);
}

static BatchWork *oldest_with_tasks(const Run *run) {
    BatchWork *work = run->in_progress;
    while (work && !batch_work_has_tasks(work))
        work = work->next;
    return work;
}

/* ---- Read ---- */

static WorkUnit take_read(Run *run) {
    WorkUnit unit = {.kind = UNIT_READ, .work = run->spares};
    if (unit.work)
        run->spares = unit.work->next;
    run->exhausted = run->batch != NULL;
    run->readers++;
    return unit;
}

/* Of the device that is being given work, or else of the host. */
static const DeviceTraits *current_traits(Run *run) {
    DevicePool *pool = &run->resources->pool;
    const PoolEntry *entry =
        pool_is_optional(pool) && !pool_has_working_gpu(pool) ? NULL : pool_entry(pool, 0);
    return device_traits(entry ? entry->device : device_host());
}

static uint64_t batch_operations(Run *run) {
    const DeviceTraits *traits = current_traits(run);
    uint64_t wanted = traits->is_host ? HOST_BATCH : traits->is_parallel ? GPU_BATCH : CPU_BATCH;
    uint64_t affordable =
        run->resources->options->memory / resources_threads(run->resources) / BYTES_PER_OPERATION;
    return MAX(MIN(wanted, affordable), 1);
}

/* With many small histories each worker has a batch of its own, which is one group. A batch of a few large
 * ones is cut into smaller groups, so that the workers share its objects. The exception is a model that only
 * a GPU can run: the GPU needs many sweeps at once, hard ones too. */
static void size_groups(Run *run, BatchWork *work) {
    uint64_t groups = (uint64_t)GROUPS_PER_WORKER * run->resources->options->jobs;
    work->groups_hard_tasks =
        current_traits(run)->is_parallel && run->model && !runs_on_host(run->model->kernels);
    work->group_operations = 2 * batch_operations(run);
    bool are_few = work->split.histories.count < groups || work->split.undecided.count < groups;
    if (!work->groups_hard_tasks && are_few)
        work->group_operations =
            MIN(work->group_operations, MAX(work->split.operations / groups, LEAST_GROUP));
}

static linsweep_status do_read(Worker *worker, WorkUnit *unit, linsweep_error *error) {
    Run *run = worker->run;
    if (!unit->work && !(unit->work = calloc(1, sizeof *unit->work)))
        return FAIL_NO_MEMORY(error);
    BatchWork *work = unit->work;
    uint64_t operations = batch_operations(run);
    double began = clock_seconds();
    unit->read.found_batch = run->batch || source_next(run->source, operations, &work->batch);
    double read = clock_seconds();
    if (!unit->read.found_batch)
        return LINSWEEP_OK;
    work->compiler_wait = run->resources->pool.compiler_wait;
    linsweep_status status =
        split_batch_open(&work->split, run->batch ? run->batch : &work->batch, run->model,
                         run->resources->options, run->listener, worker->solver, error);
    linsweep_stats times = {.reading_seconds = read - began,
                            .encoding_seconds = clock_seconds() - read - work->split.solver_seconds};
    resources_add_totals(run->resources, &times);
    size_groups(run, work);
    batch_work_reset(work);
    return status;
}

static void record_read(Run *run, WorkUnit *unit, bool ok) {
    assert(run->readers > 0);
    run->readers--;
    run->exhausted |= !unit->read.found_batch;
    if (ok && unit->read.found_batch) {
        add_in_progress(run, unit->work);
    } else if (unit->work) {
        add_spare(run, unit->work);
        unit->work = NULL;
    }
    pthread_cond_broadcast(&run->workers_wake);
}

/* ---- Solve ---- */

/* A brief try is pointless for a task that holds up no others, or if the whole timeout is hardly longer. */
static WorkUnit take_solve(Worker *worker, BatchWork *work) {
    Words *indices = &worker->group.indices;
    TaskClaim claim = batch_work_claim_tasks(work, indices);
    double whole = worker->run->resources->options->timeout; /* 0 is none */
    double brief = BRIEF_SECONDS + BRIEF_SECONDS_PER_OPERATION * claim.largest;
    WorkUnit unit = {.kind = UNIT_SOLVE, .work = work, .solve = {.rules = claim.rules, .timeout = whole}};
    if (claim.is_hard && whole > 0) {
        unit.solve.timeout = MAX(whole - brief, whole / 2);
    } else if (!claim.is_hard && indices->count > 1 && (whole == 0 || whole > 2 * brief)) {
        unit.solve.timeout = brief;
        unit.solve.is_brief = true;
    }
    return unit;
}

/* Copies the group's decisions into the batch. Time that no task was charged is divided among them all. */
static void store_decisions(TaskGroup *group, SplitBatch *split, double seconds) {
    BatchTask *first = &split->tasks.items[group->indices.items[0]];
    double uncharged = seconds;
    bool is_one_history = true;
    for (size_t i = 0; i < group->tasks.count; i++) {
        uncharged -= group->tasks.items[i].seconds;
        is_one_history &= split->tasks.items[group->indices.items[i]].history == first->history;
    }
    first->own_seconds += is_one_history ? seconds : 0;
    for (size_t i = 0; i < group->tasks.count; i++) {
        Task *task = &group->tasks.items[i], *stored = &split->tasks.items[group->indices.items[i]].task;
        ARRAY_FREE(task->witness); /* it has been verified, and results do not carry it */
        task->seconds += stored->seconds + MAX(uncharged, 0) / (double)group->tasks.count;
        *stored = *task;
    }
}

static linsweep_status do_solve(Worker *worker, const WorkUnit *unit, linsweep_error *error) {
    Resources *resources = worker->run->resources;
    SplitBatch *split = &unit->work->split;
    TaskGroup *group = &worker->group;
    double began = clock_seconds();
    if (!group->indices.count || !task_group_fill(group, split))
        return FAIL_NO_MEMORY(error);
    Request request = {.timeout = unit->solve.timeout,
                       .witness = resources->options->verify,
                       .delay = resources->pool.compiler_wait - unit->work->compiler_wait};
    linsweep_status status = solve_with_nil_read_warnings(
        worker->solver, unit->solve.rules, group->tasks.items, group->tasks.count, request, error);
    store_decisions(group, split, clock_seconds() - began);
    return status;
}

static void record_solve(Worker *worker, WorkUnit *unit, bool ok) {
    if (ok)
        batch_work_record_tasks(unit->work, &worker->group.indices, unit->solve.is_brief);
    batch_work_release(unit->work);
}

/* ---- Report ---- */

/* UNIT_NONE if the batch has nothing to report yet. */
static WorkUnit take_report(Run *run, BatchWork *work) {
    ReportClaim claim;
    if (!batch_work_claim_report(work, run->sentences > 0 || run->resources->options->verify, &claim))
        return (WorkUnit){.kind = UNIT_NONE};
    return (WorkUnit){
        .kind = UNIT_REPORT, .work = work, .report = {.claim = claim, .most_sentences = run->sentences}};
}

static linsweep_status do_report(Worker *worker, WorkUnit *unit, linsweep_error *error) {
    SplitBatch *split = &unit->work->split;
    ReportClaim claim = unit->report.claim;
    if (claim.is_exclusive && worker->run->resources->options->verify) {
        linsweep_status status =
            confirm_failures(split, claim.first, claim.end, worker->solver, &worker->group, error);
        if (status != LINSWEEP_OK)
            return status;
    }
    ResultChunk *chunk = unit->report.chunk = chunk_make(split, claim.first, claim.end, worker->run->shape);
    bool ok = chunk && (!claim.is_exclusive || add_sentences(chunk, unit->report.most_sentences, split,
                                                             worker->solver, &worker->group));
    return ok ? LINSWEEP_OK : FAIL_NO_MEMORY(error);
}

static void record_report(Run *run, WorkUnit *unit, bool ok) {
    if (ok)
        run_post(run, unit->report.chunk);
    else
        chunk_free(unit->report.chunk);
    batch_work_release(unit->work);
}

/* ---- Wait ---- */

/* Gives up the worker's core. Waiting for work has to begin under the lock, or a wake-up could be missed.
 * Doing the unit is then waiting for a core. */
static WorkUnit take_wait(Run *run, bool for_work) {
    cores_leave(run->resources->cores);
    if (for_work)
        pthread_cond_wait(&run->workers_wake, &run->lock);
    return (WorkUnit){.kind = UNIT_WAIT};
}

/* ---- The loop ---- */

/* This goes on even in a run that is stopping, so that what has been decided is delivered. */
static WorkUnit take_follow_up(Worker *worker, const WorkUnit *last) {
    if (!last->work)
        return (WorkUnit){.kind = UNIT_NONE};
    if (last->kind == UNIT_READ && batch_work_has_tasks(last->work))
        return take_solve(worker, last->work);
    return take_report(worker->run, last->work);
}

/* UNIT_NONE when the worker is to end. */
static WorkUnit take_unit(Worker *worker, const WorkUnit *last) {
    Run *run = worker->run;
    assert(run_is_locked(run));
    WorkUnit follow_up = take_follow_up(worker, last);
    if (follow_up.kind != UNIT_NONE)
        return follow_up;
    if (run->resources->stop || (run->exhausted && !run->readers && !run->in_progress))
        return (WorkUnit){.kind = UNIT_NONE};
    if (cores_have_too_many_workers(run->resources->cores))
        return take_wait(run, false);
    BatchWork *work = oldest_with_tasks(run);
    if (work)
        return take_solve(worker, work);
    return run->exhausted || run_is_backed_up(run) ? take_wait(run, true) : take_read(run);
}

static linsweep_status do_unit(Worker *worker, WorkUnit *unit, linsweep_error *error) {
    switch (unit->kind) {
    case UNIT_READ:
        return do_read(worker, unit, error);
    case UNIT_SOLVE:
        return do_solve(worker, unit, error);
    case UNIT_REPORT:
        return do_report(worker, unit, error);
    default:
        assert(unit->kind == UNIT_WAIT);
        cores_enter(worker->run->resources->cores);
        return LINSWEEP_OK;
    }
}

static void record_unit(Worker *worker, WorkUnit *unit, linsweep_status status, const linsweep_error *error) {
    Run *run = worker->run;
    assert(run_is_locked(run));
    bool ok = status == LINSWEEP_OK;
    if (unit->kind == UNIT_READ)
        record_read(run, unit, ok);
    else if (unit->kind == UNIT_SOLVE)
        record_solve(worker, unit, ok);
    else if (unit->kind == UNIT_REPORT)
        record_report(run, unit, ok);

    if (!ok) {
        run_fail(run, status, error);
        unit->work = NULL;
    } else if (unit->work && batch_work_is_done(unit->work)) {
        retire(run, unit->work);
        unit->work = NULL;
    } else if (unit->work && unit->kind != UNIT_READ && batch_work_has_tasks(unit->work)) {
        pthread_cond_broadcast(&run->workers_wake); /* for tasks that became hard, or waited for sentences */
    }
}

void *run_worker(void *argument) {
    Worker *worker = argument;
    Run *run = worker->run;
    cores_enter(run->resources->cores);
    pthread_mutex_lock(&run->lock);
    for (WorkUnit unit = {.kind = UNIT_NONE}; (unit = take_unit(worker, &unit)).kind != UNIT_NONE;) {
        pthread_mutex_unlock(&run->lock);
        linsweep_error error;
        linsweep_status status = do_unit(worker, &unit, &error);
        pthread_mutex_lock(&run->lock);
        record_unit(worker, &unit, status, &error);
    }
    pthread_cond_broadcast(&run->workers_wake); /* whatever ends one worker ends them all */
    if (--run->running == 0)
        pthread_cond_signal(&run->caller_wakes);
    pthread_mutex_unlock(&run->lock);
    cores_leave(run->resources->cores);
    return NULL;
}
