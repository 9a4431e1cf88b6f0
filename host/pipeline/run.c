#include "pipeline/run.h"

#include "base/clock.h"
#include "base/status.h"

/* Results wait in memory behind a hard history, or for a slow listener. */
enum { MOST_BYTES_BEHIND_HISTORY = 256 << 20, SHARE_OF_CAP = 16, MOST_BYTES_BEHIND_LISTENER = 4 << 20 };
static const double PROGRESS_SECONDS = 0.1, SECONDS_WORTH_MORE_THREADS = 0.005;
/* A driver takes about a third of a second to start, and a tenth to end. */
static const double SECONDS_WORTH_A_DRIVER = 0.5, SECONDS_TO_FORESEE = 0.02;

void run_fail(Run *run, linsweep_status status, const linsweep_error *error) {
    if (run->status == LINSWEEP_OK) {
        run->status = status;
        run->error = *error;
    }
    run->resources->stop = true;
    pthread_cond_broadcast(&run->workers_wake);
}

static bool next_is_ready(const Run *run) {
    return run->chunks && run->chunks->first_ordinal == run->delivered;
}

bool run_is_backed_up(const Run *run) {
    uint64_t most = next_is_ready(run) ? MOST_BYTES_BEHIND_LISTENER : MOST_BYTES_BEHIND_HISTORY;
    bool will_drain = next_is_ready(run) || run->in_progress || run->readers;
    return will_drain && run->chunk_bytes > MIN(most, run->resources->options->memory / SHARE_OF_CAP);
}

void run_post(Run *run, ResultChunk *chunk) {
    bool follows = run->newest && run->newest->first_ordinal < chunk->first_ordinal;
    ResultChunk **link = follows ? &run->newest->next : &run->chunks;
    while (*link && (*link)->first_ordinal < chunk->first_ordinal)
        link = &(*link)->next;
    chunk->next = *link;
    *link = run->newest = chunk;
    run->chunk_bytes += chunk->bytes;
    if (next_is_ready(run))
        pthread_cond_signal(&run->caller_wakes);
}

/* Under --device auto a driver is worth starting when kernels will keep every core busy for longer than that
 * takes: by what they have taken so far, if there is no telling how much is to come. */
static void consider_gpus(Resources *resources, const linsweep_stats *before, const linsweep_stats *now,
                          double elapsed) {
    double done = now->progress, seconds = now->kernel_seconds / resources->options->jobs;
    if (done > 0 && done < 1 && elapsed > SECONDS_TO_FORESEE)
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

/* False if the listener wants no more. */
static bool deliver_next(Run *run) {
    const linsweep_listener *listener = run->listener;
    ResultChunk *chunk = run->chunks;
    run->chunks = chunk->next;
    run->newest = run->newest == chunk ? NULL : run->newest;
    run->delivered += chunk->history_count;
    run->progress = MAX(run->progress, chunk->progress);
    for (size_t i = 0; i < chunk->with_sentences.count; i++) {
        if (run->sentences)
            run->sentences--;
        else
            chunk->with_sentences.items[i]->sentence = NULL;
    }
    run->chunk_bytes -= chunk->bytes;
    pthread_cond_broadcast(&run->workers_wake);
    pthread_mutex_unlock(&run->lock);
    bool wanted = true;
    for (size_t i = 0; listener->result && wanted && i < chunk->results.count; i++)
        wanted = listener->result(listener->context, &chunk->results.items[i]);
    resources_add_totals(run->resources, &chunk->counts);
    chunk_free(chunk);
    pthread_mutex_lock(&run->lock);
    return wanted;
}

/* Results that are ready when a run fails are still delivered. */
static void supervise(Run *run) {
    static const linsweep_error cancelled = {"cancelled"};
    const linsweep_listener *listener = run->listener;
    const linsweep_stats before = resources_totals(run->resources);
    double began = clock_seconds();
    bool wanted = true;
    while (run->running || (wanted && next_is_ready(run))) {
        if (!(wanted && next_is_ready(run)))
            clock_wait(&run->caller_wakes, &run->lock, PROGRESS_SECONDS);
        if (wanted && next_is_ready(run))
            wanted = deliver_next(run);
        pthread_mutex_unlock(&run->lock);
        linsweep_stats stats = resources_totals(run->resources);
        stats.progress = run->progress;
        wanted = wanted && (!listener->progress || listener->progress(listener->context, &stats));
        pthread_mutex_lock(&run->lock);
        if (!wanted || run->resources->cancelled)
            run_fail(run, LINSWEEP_CANCELLED, &cancelled);
        if (run->running < run->started || run->resources->stop)
            continue;
        consider_gpus(run->resources, &before, &stats, clock_seconds() - began);
        if (clock_seconds() - began > SECONDS_WORTH_MORE_THREADS)
            start_workers(run, resources_threads(run->resources));
    }
    if (run->resources->cancelled)
        run_fail(run, LINSWEEP_CANCELLED, &cancelled);
}

linsweep_status run_to_end(Run *run, linsweep_error *error) {
    pthread_mutex_init(&run->lock, NULL);
    pthread_cond_init(&run->workers_wake, NULL);
    clock_init_condition(&run->caller_wakes);
    run->sentences = run->resources->options->sentences;
    run->progress = -1;
    run->delivered = run->batch ? run->batch->first_ordinal : 0;
    cores_leave(run->resources->cores);
    pthread_mutex_lock(&run->lock);
    start_workers(run, run->resources->options->jobs);
    if (!run->started)
        run->status = FAIL(&run->error, LINSWEEP_NO_MEMORY, "cannot start a thread");
    supervise(run);
    pthread_mutex_unlock(&run->lock);
    for (size_t i = 0; i < run->started; i++)
        pthread_join(run->workers[i].thread, NULL);
    cores_resume(run->resources->cores);
    for (ResultChunk *next; run->chunks; run->chunks = next) {
        next = run->chunks->next;
        chunk_free(run->chunks);
    }
    free_batch_work(run);
    pthread_mutex_destroy(&run->lock);
    pthread_cond_destroy(&run->workers_wake);
    pthread_cond_destroy(&run->caller_wakes);
    if (error && run->status != LINSWEEP_OK)
        *error = run->error;
    return run->status;
}
