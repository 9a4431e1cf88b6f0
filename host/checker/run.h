/* One call on a checker. Workers read batches, share out their subjects and post parcels of results, which
 * the calling thread hands to the listener in input order. */
#ifndef CHECKER_RUN_H
#define CHECKER_RUN_H

#include "checker/parcel.h"
#include "input/source.h"
#include "search/court.h"

typedef struct Shift Shift;

/* The caller sets the first five fields and zeroes the rest. */
typedef struct {
    Court *court;
    const Model *model;
    const linsweep_listener *listener;
    Source *source; /* or else... */
    Batch *batch;   /* ...this, until a worker takes it */

    pthread_mutex_t lock;
    pthread_cond_t workers_wake, caller_wakes;
    Shift *shifts; /* the loads in progress, oldest first */
    Shift *spares;
    size_t readers, workers;
    bool exhausted;

    Parcel *parcels, *newest; /* in order of ordinal */
    size_t parcel_bytes;
    uint64_t delivered;
    uint32_t sentences; /* still to give */
    double progress;

    linsweep_status status;
    linsweep_error error;
} Run;

/* A thread's own. It outlasts runs, so that its memory and its device queue are reused. */
typedef struct {
    Run *run;
    pthread_t thread;
    Judge *judge;
    Slice slice;
} Worker;

linsweep_status run_to_end(Run *run, Worker *workers, size_t count, linsweep_error *error);

/* Between run.c and worker.c. The last three need the lock. */
void *work(void *argument); /* a Worker */
void free_shifts(Run *run);
void run_fail(Run *run, linsweep_status status, const linsweep_error *error);
void run_post(Run *run, Parcel *parcel);
bool run_is_backed_up(const Run *run);

#endif
