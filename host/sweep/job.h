/* A job is the request for one sweep, and afterwards its result. */
#ifndef SWEEP_JOB_H
#define SWEEP_JOB_H

#include "base/clock.h"
#include "problem/stream.h"

#include <stdatomic.h>

/* How one stream is to be swept. */
typedef struct {
    const EventStream *stream;
    const Word *counted;      /* masks the counts of the classes that cannot be overused; NULL for all */
    Word flags, width, slack; /* as in a SweepTask */
    uint64_t capacity;        /* the same */
    uint64_t trail_capacity;  /* the runner sets this one and the next */
    bool starts_tiny;         /* the hash table starts with room for one configuration */
} Plan;

/* When the sweeps that several threads run for one problem must all stop. */
typedef struct {
    double seconds;      /* by clock_seconds */
    atomic_bool is_over; /* ends them sooner */
} Deadline;

/* The seconds for all the sweeps that one thread runs for one problem. */
typedef struct {
    double spent, allowed;
    bool closed;              /* no more sweeps are needed */
    const Deadline *deadline; /* or NULL */
} TimeBudget;

static inline bool budget_is_open(const TimeBudget *budget) {
    const Deadline *deadline = budget->deadline;
    return !budget->closed && budget->spent < budget->allowed &&
           (!deadline || (!deadline->is_over && clock_seconds() < deadline->seconds));
}

/* The caller sets the first four fields, and zeroes the rest. */
typedef struct {
    Plan plan; /* the runner may cut its sizes down to fit in memory */
    TimeBudget *budget;
    uint64_t work_limit; /* 0 is none */
    bool refutes;        /* its death with no loss decides the problem, and so closes the budget */

    SweepStatus status; /* SWEEP_ABANDONED if it ran out of time or of work */
    Loss loss;
    bool clipped;    /* it had all the memory that there is, so a larger plan would be no use */
    bool avoids_gpu; /* it does not fit on the GPU, or a device has failed under it */
    Time reached;    /* the return at which it ended, or TIME_NEVER */
    uint64_t work;
    linsweep_settler method; /* the widest kernel that worked on it */
    Words counts;            /* the best survivor's count words, if it passed and the plan has `counted` */
    Path path;               /* if it passed with SWEEP_TRACE */
} Job;

typedef ARRAY(Job) Jobs;

static inline bool job_refuted(const Job *job) { return job->status == SWEEP_DIED && job->loss == LOSS_NONE; }

static inline bool job_may_go_on(const Job *job) {
    return budget_is_open(job->budget) && (!job->work_limit || job->work <= job->work_limit);
}

#endif
