#include "pipeline/run.h"

#include "base/clock.h"
#include "base/status.h"
#include "pipeline/sentences.h"

#include <assert.h>

/* Reading pauses when this much of results is waiting, behind a hard history or for a slow listener. Neither
 * may be more than --memory over the divisor. */
enum { MOST_BYTES_BEHIND_HISTORY = 256 << 20, MEMORY_DIVISOR = 16, MOST_BYTES_BEHIND_LISTENER = 4 << 20 };
/* A smaller batch in memory takes about as long as starting threads would. It gets one, and more only if it
 * lasts; or none, if the listener wants no progress meanwhile. */
enum { OPERATIONS_WORTH_THREADS = 1 << 11 };
static const double PROGRESS_SECONDS = 0.1, SECONDS_WORTH_MORE_THREADS = 0.005;
/* A driver takes about a third of a second to start, and a tenth to end. */
static const double SECONDS_WORTH_A_DRIVER = 0.5, SECONDS_BEFORE_EXTRAPOLATING = 0.02;

void run_fail(Run *run, linsweep_status status, const linsweep_error *error) {
    assert(run_is_locked(run) && status != LINSWEEP_OK);
    if (run->status == LINSWEEP_OK) {
        run->status = status;
        run->error = *error;
    }
    run->resources->stop = true;
    pthread_cond_broadcast(&run->workers_wake);
}

/* ---- Chunks, with the lock ---- */

static bool next_is_ready(const Run *run) {
    return run->chunks && run->chunks->first_ordinal == run->delivered;
}

/* Reading must not pause if the chunk that the others wait for has yet to be read. */
bool run_is_backed_up(const Run *run) {
    uint64_t most = next_is_ready(run) ? MOST_BYTES_BEHIND_LISTENER : MOST_BYTES_BEHIND_HISTORY;
    bool will_drain = next_is_ready(run) || run->in_progress || run->readers;
    return will_drain && run->chunk_bytes > MIN(most, run->resources->options->memory / MEMORY_DIVISOR);
}

void run_post(Run *run, ResultChunk *chunk) {
    assert(run_is_locked(run) && chunk->history_count > 0 && chunk->first_ordinal >= run->delivered);
    bool follows = run->last_posted && run->last_posted->first_ordinal < chunk->first_ordinal;
    ResultChunk **link = follows ? &run->last_posted->next : &run->chunks;
    while (*link && (*link)->first_ordinal < chunk->first_ordinal)
        link = &(*link)->next;
    assert(!*link || chunk->first_ordinal + chunk->history_count <= (*link)->first_ordinal);
    chunk->next = *link;
    *link = run->last_posted = chunk;
    run->chunk_bytes += chunk->bytes;
    if (next_is_ready(run))
        pthread_cond_signal(&run->caller_wakes);
}

static ResultChunk *take_next_chunk(Run *run) {
    assert(next_is_ready(run));
    ResultChunk *chunk = run->chunks;
    run->chunks = chunk->next;
    if (run->last_posted == chunk)
        run->last_posted = NULL;
    run->delivered += chunk->history_count;
    run->progress = MAX(run->progress, chunk->progress);
    run->sentences -= limit_sentences(chunk, run->sentences);
    run->chunk_bytes -= chunk->bytes;
    pthread_cond_broadcast(&run->workers_wake); /* reading may have paused */
    return chunk;
}

/* ---- Workers and devices, with the lock ---- */

/* Under --device auto, an OpenCL driver is worth starting if the kernels would keep every core busy for
 * longer than the start takes. Their time to come is extrapolated from the progress so far, and is taken to
 * be at least their time until now. */
static void consider_gpus(Resources *resources, const linsweep_stats *before, const linsweep_stats *now,
                          double elapsed) {
    double done = now->progress, seconds = now->kernel_seconds / resources->options->jobs;
    if (done > 0 && done < 1 && elapsed > SECONDS_BEFORE_EXTRAPOLATING)
        seconds = MAX(seconds, (now->kernel_seconds - before->kernel_seconds) / resources->options->jobs *
                                   (1 - done) / done);
    if (seconds > SECONDS_WORTH_A_DRIVER || tuned(resources->options, TUNE_TINY))
        pool_start(&resources->pool);
}

static void start_workers(Run *run, size_t count) {
    for (; run->started < count; run->started++, run->running++) {
        Worker *worker = &run->workers[run->started];
        worker->run = run;
        if (!worker->solver)
            worker->solver = solver_new(run->resources);
        if (!worker->solver || pthread_create(&worker->thread, NULL, run_worker, worker) != 0)
            return;
    }
}

/* More threads help only a run that lasts. Once a worker has ended, all are ending. */
static void consider_more_workers(Run *run, const linsweep_stats *before, const linsweep_stats *now,
                                  double elapsed) {
    if (run->running < run->started || run->resources->stop)
        return;
    consider_gpus(run->resources, before, now, elapsed);
    if (elapsed > SECONDS_WORTH_MORE_THREADS)
        start_workers(run, resources_threads(run->resources));
}

/* ---- The calling thread ---- */

/* Without the lock. Frees the chunk. False if the listener wants no more. */
static bool deliver(Run *run, ResultChunk *chunk) {
    const linsweep_listener *listener = run->listener;
    bool wanted = true;
    for (size_t i = 0; listener->result && wanted && i < chunk->results.count; i++)
        wanted = listener->result(listener->context, &chunk->results.items[i]);
    resources_add_totals(run->resources, &chunk->counts);
    chunk_free(chunk);
    return wanted;
}

/* Until the workers have ended: takes the next chunk under the lock, and calls the listener without it.
 * Results that are ready when a run fails are still delivered. It is called, and returns, with the lock. */
static void supervise(Run *run) {
    static const linsweep_error cancelled = {"cancelled"};
    const linsweep_listener *listener = run->listener;
    const linsweep_stats before = resources_totals(run->resources);
    double began = clock_seconds();
    bool wanted = true; /* by the listener */
    while (run->running || (wanted && next_is_ready(run))) {
        if (!(wanted && next_is_ready(run)))
            clock_wait(&run->caller_wakes, &run->lock, PROGRESS_SECONDS);
        ResultChunk *chunk = wanted && next_is_ready(run) ? take_next_chunk(run) : NULL;
        double progress = run->progress;
        pthread_mutex_unlock(&run->lock);

        if (chunk)
            wanted = deliver(run, chunk);
        linsweep_stats stats = resources_totals(run->resources);
        stats.progress = progress;
        wanted = wanted && (!listener->progress || listener->progress(listener->context, &stats));

        pthread_mutex_lock(&run->lock);
        if (!wanted || run->resources->cancelled)
            run_fail(run, LINSWEEP_CANCELLED, &cancelled);
        consider_more_workers(run, &before, &stats, clock_seconds() - began);
    }
    if (run->resources->cancelled)
        run_fail(run, LINSWEEP_CANCELLED, &cancelled);
}

static void free_batches(BatchWork *list) {
    for (BatchWork *next; list; list = next) {
        next = list->next;
        batch_work_free(list);
    }
}

static void free_leftovers(Run *run) {
    assert(run->status != LINSWEEP_OK || run->resources->stop || !run->in_progress);
    for (ResultChunk *next; run->chunks; run->chunks = next) {
        next = run->chunks->next;
        chunk_free(run->chunks);
    }
    free_batches(run->in_progress);
    free_batches(run->spares);
    run->in_progress = run->spares = NULL;
}

/* Takes the first worker's place, which leaves all the results to deliver. A hard object can still borrow the
 * other cores. It is called, and returns, with the lock. */
static void work_on_this_thread(Run *run) {
    run->workers->run = run;
    run->started = run->running = 1;
    pthread_mutex_unlock(&run->lock);
    run_worker(run->workers);
    pthread_mutex_lock(&run->lock);
}

linsweep_status run_to_end(Run *run, linsweep_error *error) {
    pthread_mutex_init(&run->lock, NULL);
    pthread_cond_init(&run->workers_wake, NULL);
    clock_init_condition(&run->caller_wakes);
    run->sentences = run->resources->options->sentences;
    run->progress = -1;
    run->delivered = run->batch ? run->batch->first_ordinal : 0;
    cores_leave(run->resources->cores); /* this thread mostly waits, so a worker can have its core */
    pthread_mutex_lock(&run->lock);
    bool is_small = run->batch && run->batch->operations.count < OPERATIONS_WORTH_THREADS;
    bool works_itself = is_small && !run->listener->progress;
    if (works_itself)
        work_on_this_thread(run);
    else
        start_workers(run, is_small ? 1 : run->resources->options->jobs);
    if (!run->started)
        run->status = FAIL(&run->error, LINSWEEP_NO_MEMORY, "cannot start a thread");
    supervise(run);
    pthread_mutex_unlock(&run->lock);
    for (size_t i = works_itself; i < run->started; i++)
        pthread_join(run->workers[i].thread, NULL);
    cores_resume(run->resources->cores);
    free_leftovers(run);
    pthread_mutex_destroy(&run->lock);
    pthread_cond_destroy(&run->workers_wake);
    pthread_cond_destroy(&run->caller_wakes);
    if (error && run->status != LINSWEEP_OK)
        *error = run->error;
    return run->status;
}
