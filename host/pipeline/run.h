/* One call on a checker. Workers read batches, share out their tasks and post chunks of results, which the
 * calling thread hands to the listener in input order. */
#ifndef PIPELINE_RUN_H
#define PIPELINE_RUN_H

#include "device/resources.h"
#include "input/source.h"
#include "pipeline/results.h"

typedef struct BatchWork BatchWork;
typedef struct Worker Worker;

/* The caller sets the first seven fields and zeroes the rest. */
typedef struct {
    Resources *resources;
    Worker *workers; /* as many as there can ever be */
    const Model *model;
    const linsweep_listener *listener;
    ResultShape shape;
    Source *source; /* or else... */
    Batch *batch;   /* ...this, until a worker takes it */

    pthread_mutex_t lock;
    pthread_cond_t workers_wake, caller_wakes;
    BatchWork *in_progress; /* oldest first */
    BatchWork *spares;
    size_t readers, started, running; /* workers */
    bool exhausted;

    ResultChunk *chunks, *newest; /* in order of ordinal */
    size_t chunk_bytes;
    uint64_t delivered;
    uint32_t sentences; /* still to give */
    double progress;

    linsweep_status status;
    linsweep_error error;
} Run;

/* A thread's own. It outlasts runs, so that its memory and its queues are reused. A zeroed one is ready. */
struct Worker {
    Run *run;
    pthread_t thread;
    Solver *solver; /* from when it is first needed */
    Slice slice;
};

linsweep_status run_to_end(Run *run, linsweep_error *error);

/* Between run.c and worker.c. The last three need the lock. */
void *run_worker(void *argument); /* a Worker */
void free_batch_work(Run *run);
void run_fail(Run *run, linsweep_status status, const linsweep_error *error);
void run_post(Run *run, ResultChunk *chunk);
bool run_is_backed_up(const Run *run);

#endif
