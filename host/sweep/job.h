/* One sweep that is wanted, and what came of it. */
#ifndef SWEEP_JOB_H
#define SWEEP_JOB_H

#include "base/clock.h"
#include "problem/stream.h"

#include <stdatomic.h>

/* How one stream is to be swept. The fields are those of a Sweep. */
typedef struct {
    const EventStream *stream;
    const Word *counted; /* NULL for every class */
    Word flags, width, slack;
    uint64_t capacity, trail_capacity;
    bool starts_tiny; /* its hash table does */
} Plan;

/* The end of the time of sweeps that run side by side, on several threads. */
typedef struct {
    double seconds; /* by clock_seconds */
    atomic_bool is_over;
} Deadline;

/* The time of the sweeps of one problem that one thread runs. */
typedef struct {
    double spent, allowed;
    bool closed;              /* its other sweeps are no longer needed */
    const Deadline *deadline; /* or NULL */
} TimeBudget;

static inline bool budget_is_open(const TimeBudget *budget) {
    const Deadline *deadline = budget->deadline;
    return !budget->closed && budget->spent < budget->allowed &&
           (!deadline || (!deadline->is_over && clock_seconds() < deadline->seconds));
}

/* The caller sets the first four fields, and zeroes the rest. */
typedef struct {
    Plan plan; /* the runner sizes the trail, and may cut the rest down to fit */
    TimeBudget *budget;
    uint64_t work_limit; /* 0 is none */
    bool refutes;        /* dying with nothing lost closes the budget */

    SweepStatus status; /* SWEEP_ABANDONED: out of time or work */
    Loss loss;
    bool clipped;    /* it had all the memory that there is */
    bool avoids_gpu; /* a GPU has failed it */
    Time reached;    /* the return at which it ended, or TIME_NEVER */
    uint64_t work;
    linsweep_settler method;
    Words counts; /* of the best survivor, if it passed with classes uncounted */
    Path path;    /* if it passed with SWEEP_TRACE */
} Job;

typedef ARRAY(Job) Jobs;

static inline bool job_refuted(const Job *job) { return job->status == SWEEP_DIED && job->loss == LOSS_NONE; }

static inline bool job_may_go_on(const Job *job) {
    return budget_is_open(job->budget) && (!job->work_limit || job->work <= job->work_limit);
}

#endif
