/* A worker helps with the oldest batch that has tasks to spare, and reads another only when none has.
 *
 * Tasks first get a brief timeout each, many to a slice. Those that need more are set aside and taken one at
 * a time, so that they spread over the threads, and the results before them go out meanwhile. */
#include "base/clock.h"
#include "base/status.h"
#include "pipeline/run.h"
#include "solve/nil_reads.h"

/* In operations. A batch on the host fits its core's cache, and one for a device must be worth a launch. */
enum { HOST_BATCH = 1 << 14, CPU_BATCH = 1 << 15, GPU_BATCH = 1 << 17, LEAST_SLICE = 1 << 10 };
enum { BYTES_PER_OPERATION = 1024, SLICES_PER_WORKER = 4 };
static const double BRIEF_SECONDS = 0.1, BRIEF_SECONDS_PER_OPERATION = 5e-6;

/* A batch, and how far the workers have got with it. */
struct BatchWork {
    BatchWork *next;
    Batch batch;
    SplitBatch split;
    double compiler_wait; /* the pool's, when it was read */
    uint64_t slice_operations;
    bool keeps_hard_together;
    size_t claimed; /* of its undecided tasks */
    Words hard;
    size_t hard_claimed;
    size_t busy;     /* slices being solved */
    size_t reported; /* histories */
    bool is_reporting, is_explaining;
};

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

/* ---- Reporting, with the lock ---- */

static void retire(Run *run, BatchWork *work) {
    BatchWork **link = &run->in_progress;
    while (*link != work)
        link = &(*link)->next;
    *link = work->next;
    work->next = run->spares;
    run->spares = work;
    if (run->exhausted)
        pthread_cond_broadcast(&run->workers_wake);
}

/* Working out a sentence changes the batch, so a failure waits until no slice is being solved. */
static size_t count_reportable(const Run *run, const BatchWork *work) {
    const HistoryProgress *histories = work->split.histories.items;
    size_t end = work->reported;
    if (!work->split.undecided.count)
        return work->split.histories.count;
    while (end < work->split.histories.count && !histories[end].pending &&
           !(histories[end].has_failure && run->sentences && work->busy))
        end++;
    return end;
}

static void report(Worker *worker, BatchWork *work) {
    Run *run = worker->run;
    if (work->is_reporting)
        return;
    work->is_reporting = true;
    for (size_t end; (end = count_reportable(run, work)) > work->reported; work->reported = end) {
        Sentences sentences = {worker->solver, &worker->slice, work->busy ? 0 : run->sentences};
        work->is_explaining = sentences.count;
        pthread_mutex_unlock(&run->lock);
        ResultChunk *chunk = chunk_make(&work->split, work->reported, end, run->shape, sentences);
        pthread_mutex_lock(&run->lock);
        if (chunk)
            run_post(run, chunk);
        else
            run_fail(run, LINSWEEP_NO_MEMORY, &(linsweep_error){"out of memory"});
    }
    work->is_reporting = work->is_explaining = false;
    if (work->reported == work->split.histories.count)
        retire(run, work);
    else
        pthread_cond_broadcast(&run->workers_wake);
}

/* ---- Solving ---- */

static bool has_tasks(const BatchWork *work) {
    return !work->is_explaining &&
           (work->claimed < work->split.undecided.count || work->hard_claimed < work->hard.count);
}

/* Picks the next tasks, and returns how many operations the largest has. */
static uint32_t claim(BatchWork *work, Words *chosen, bool hard) {
    const Words *from = hard ? &work->hard : &work->split.undecided;
    size_t *next = hard ? &work->hard_claimed : &work->claimed;
    uint64_t operations = 0, most = hard && !work->keeps_hard_together ? 1 : work->slice_operations;
    uint32_t largest = 0;
    for (chosen->count = 0; *next < from->count && operations < most; ++*next) {
        if (!ARRAY_PUSH(*chosen, from->items[*next]))
            break;
        uint32_t size = work->split.tasks.items[from->items[*next]].operations;
        operations += size;
        largest = MAX(largest, size);
    }
    return largest;
}

static linsweep_status solve_slice(Worker *worker, BatchWork *work, double timeout, linsweep_error *error) {
    Resources *resources = worker->run->resources;
    SplitBatch *split = &work->split;
    Slice *slice = &worker->slice;
    double began = clock_seconds();
    if (!slice->indices.count || !slice_fill(slice, split))
        return FAIL_NO_MEMORY(error);
    Request request = {timeout, resources->options->verify,
                       resources->pool.compiler_wait - work->compiler_wait};
    linsweep_status status = solve_with_nil_read_warnings(worker->solver, &split->rules, slice->tasks.items,
                                                          slice->tasks.count, request, error);
    double rest = clock_seconds() - began;
    for (size_t i = 0; i < slice->tasks.count; i++)
        rest -= slice->tasks.items[i].seconds;
    for (size_t i = 0; i < slice->tasks.count; i++) {
        Task *task = &slice->tasks.items[i], *kept = &split->tasks.items[slice->indices.items[i]].task;
        ARRAY_FREE(task->witness);
        task->seconds += kept->seconds + MAX(rest, 0) / (double)slice->tasks.count;
        *kept = *task;
    }
    return status;
}

static void take_slice(Worker *worker, BatchWork *work) {
    Run *run = worker->run;
    SplitBatch *split = &work->split;
    const Words *chosen = &worker->slice.indices;
    bool hard = work->claimed == split->undecided.count;
    double brief_timeout =
        BRIEF_SECONDS + BRIEF_SECONDS_PER_OPERATION * claim(work, &worker->slice.indices, hard);
    double timeout = run->resources->options->timeout;
    bool is_brief = !hard && chosen->count > 1 && (timeout == 0 || timeout > 2 * brief_timeout);
    if (hard && timeout > 0)
        timeout = MAX(timeout - brief_timeout, timeout / 2);
    work->busy++;
    pthread_mutex_unlock(&run->lock);
    linsweep_error error;
    linsweep_status status = solve_slice(worker, work, is_brief ? brief_timeout : timeout, &error);
    pthread_mutex_lock(&run->lock);
    work->busy--;
    if (status != LINSWEEP_OK) {
        run_fail(run, status, &error);
        return;
    }
    for (size_t i = 0; i < chosen->count; i++) {
        const BatchTask *entry = &split->tasks.items[chosen->items[i]];
        const Decision *decision = &entry->task.decision;
        if (is_brief && decision->verdict == LINSWEEP_UNKNOWN && decision->reason == REASON_TIMEOUT &&
            ARRAY_PUSH(work->hard, chosen->items[i]))
            continue;
        split->histories.items[entry->history].pending--;
        split->histories.items[entry->history].has_failure |= decision->verdict == LINSWEEP_INVALID;
    }
    report(worker, work);
}

/* ---- Reading ---- */

/* Many histories are many batches, which the threads share. A few large ones are shared by object. A GPU that
 * runs every sweep needs them together. */
static void size_slices(Run *run, BatchWork *work) {
    uint64_t slices = (uint64_t)SLICES_PER_WORKER * run->resources->options->jobs;
    work->keeps_hard_together = current_traits(run)->is_parallel && !runs_on_host(run->model->kernels);
    work->slice_operations = 2 * batch_operations(run);
    bool are_few = work->split.histories.count < slices || work->split.undecided.count < slices;
    if (!work->keeps_hard_together && are_few)
        work->slice_operations =
            MIN(work->slice_operations, MAX(work->split.operations / slices, LEAST_SLICE));
    work->claimed = work->hard.count = work->hard_claimed = work->reported = 0;
}

/* Without the lock. `*more` is false at the end of the input. */
static linsweep_status read_batch(Worker *worker, BatchWork *work, Batch *given, bool *more,
                                  linsweep_error *error) {
    Run *run = worker->run;
    if (!work)
        return FAIL_NO_MEMORY(error);
    uint64_t operations = batch_operations(run);
    double began = clock_seconds();
    *more = given || source_next(run->source, operations, &work->batch);
    double read = clock_seconds();
    if (!*more)
        return LINSWEEP_OK;
    work->compiler_wait = run->resources->pool.compiler_wait;
    linsweep_status status = split_batch_open(&work->split, given ? given : &work->batch, run->model,
                                              run->resources->options, run->listener, worker->solver, error);
    resources_add_totals(run->resources, &(linsweep_stats){.reading_seconds = read - began,
                                                           .encoding_seconds = clock_seconds() - read -
                                                                               work->split.solver_seconds});
    size_slices(run, work);
    return status;
}

static void start_batch(Worker *worker) {
    Run *run = worker->run;
    Batch *given = run->batch;
    BatchWork *work = run->spares ? run->spares : calloc(1, sizeof *work);
    run->spares = run->spares ? run->spares->next : NULL;
    run->exhausted = given;
    run->readers++;
    pthread_mutex_unlock(&run->lock);
    linsweep_error error;
    bool more = false;
    linsweep_status status = read_batch(worker, work, given, &more, &error);
    pthread_mutex_lock(&run->lock);
    run->readers--;
    run->exhausted |= !more;
    if (status != LINSWEEP_OK)
        run_fail(run, status, &error);
    BatchWork **link = more && status == LINSWEEP_OK ? &run->in_progress : &run->spares;
    while (*link)
        link = &(*link)->next;
    if (work)
        work->next = NULL;
    *link = work;
    pthread_cond_broadcast(&run->workers_wake);
    if (!more || status != LINSWEEP_OK)
        return;
    /* It takes the first slice while the batch is still in its cache. */
    if (has_tasks(work))
        take_slice(worker, work);
    else
        report(worker, work);
}

/* ---- The thread ---- */

/* With the lock. Gives up the core until another worker wakes this one, or else until one is free. */
static void rest(Run *run, bool awaits_work) {
    cores_leave(run->resources->cores);
    if (awaits_work)
        pthread_cond_wait(&run->workers_wake, &run->lock);
    pthread_mutex_unlock(&run->lock);
    cores_enter(run->resources->cores);
    pthread_mutex_lock(&run->lock);
}

void *run_worker(void *argument) {
    Worker *worker = argument;
    Run *run = worker->run;
    cores_enter(run->resources->cores);
    pthread_mutex_lock(&run->lock);
    while (!run->resources->stop && (!run->exhausted || run->readers || run->in_progress)) {
        BatchWork *work = run->in_progress;
        while (work && !has_tasks(work))
            work = work->next;
        if (cores_have_too_many_workers(run->resources->cores))
            rest(run, false);
        else if (work)
            take_slice(worker, work);
        else if (!run->exhausted && !run_is_backed_up(run))
            start_batch(worker);
        else
            rest(run, true);
    }
    pthread_cond_broadcast(&run->workers_wake);
    if (--run->running == 0)
        pthread_cond_signal(&run->caller_wakes);
    pthread_mutex_unlock(&run->lock);
    cores_leave(run->resources->cores);
    return NULL;
}

void free_batch_work(Run *run) {
    while (run->in_progress)
        retire(run, run->in_progress);
    for (BatchWork *next; run->spares; run->spares = next) {
        next = run->spares->next;
        split_batch_free(&run->spares->split);
        batch_free(&run->spares->batch);
        ARRAY_FREE(run->spares->hard);
        free(run->spares);
    }
}
