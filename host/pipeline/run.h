/* One call on a checker. Worker threads (worker.c) read batches, decide their tasks and post chunks of
 * results. The calling thread (run.c) hands the results to the listener in input order. */
#ifndef PIPELINE_RUN_H
#define PIPELINE_RUN_H

#include "device/resources.h"
#include "input/source.h"
#include "pipeline/batch_work.h"
#include "pipeline/results.h"
#include "pipeline/task_group.h"

typedef struct Worker Worker;

/* The caller sets the first seven fields and zeroes the rest. */
typedef struct {
    Resources *resources;
    Worker *workers;    /* as many as resources_threads can ever ask for */
    const Model *model; /* NULL under --model auto */
    const linsweep_listener *listener;
    ResultShape shape;
    Source *source; /* where batches come from, or NULL */
    Batch *batch;   /* the only batch, if there is no source */

    pthread_mutex_t lock; /* guards all that follows */
    pthread_cond_t workers_wake, caller_wakes;
    BatchWork *in_progress;  /* oldest first */
    BatchWork *spares;       /* finished, and kept for their memory */
    size_t started, running; /* workers */
    size_t readers;          /* workers that are reading a batch */
    bool exhausted;          /* there is no batch left to read */

    ResultChunk *chunks;      /* posted and not yet delivered, in input order */
    ResultChunk *last_posted; /* one of those, or NULL; the next usually belongs just after it */
    size_t chunk_bytes;
    uint64_t delivered; /* the ordinal of the next history to deliver */
    uint32_t sentences; /* how many more failures are to get one */
    double progress;    /* the fraction of the input that has been delivered, or -1 */

    linsweep_status status; /* of the first failure */
    linsweep_error error;
} Run;

/* What a worker thread owns. It outlasts runs, so that its memory and its device queues are reused. Zero it
 * before its first run. */
struct Worker {
    Run *run;
    pthread_t thread;
    Solver *solver; /* made when the worker is first started */
    TaskGroup group;
};

linsweep_status run_to_end(Run *run, linsweep_error *error);

/* ---- Between run.c and worker.c ---- */

void *run_worker(void *argument); /* a thread's main function; the argument is its Worker */

/* These need the lock. */
void run_fail(Run *run, linsweep_status status, const linsweep_error *error); /* and stops the workers */
void run_post(Run *run, ResultChunk *chunk);
bool run_is_backed_up(const Run *run); /* so many results are waiting that reading should pause */

/* For assertions. It tells only that some thread holds the lock, and not which. */
static inline bool run_is_locked(Run *run) {
    if (pthread_mutex_trylock(&run->lock) != 0)
        return true;
    pthread_mutex_unlock(&run->lock);
    return false;
}

#endif
