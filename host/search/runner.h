/* Runs sweeps to their ends: in which kernel, in how much memory, and for how long. */
#ifndef SEARCH_RUNNER_H
#define SEARCH_RUNNER_H

#include "search/engine.h"
#include "search/fleet.h"

/* The time of all the sweeps of one problem. */
typedef struct {
    double spent, allowed;
    bool closed; /* its other sweeps are no longer needed */
} Account;

static inline bool account_is_open(const Account *account) {
    return !account->closed && account->spent < account->allowed;
}

/* The caller sets the first four fields, and zeroes the rest. */
typedef struct {
    Plan plan; /* the runner sizes the trail, and may cut the rest down to fit */
    Account *account;
    uint64_t work_limit; /* 0 is none */
    bool refutes;        /* dying with nothing lost closes the account */

    SweepStatus status; /* SWEEP_ABANDONED: out of time or work */
    Loss loss;
    bool clipped; /* it had all the memory that there is */
    Time reached; /* the return at which it ended, or TIME_NEVER */
    uint64_t work;
    linsweep_settler settler;
    Words counts; /* of the best survivor, if it passed with classes uncounted */
    Path path;    /* if it passed with SWEEP_TRACE */
} Job;

typedef ARRAY(Job) Jobs;

static inline bool job_refuted(const Job *job) { return job->status == SWEEP_DIED && job->loss == LOSS_NONE; }

linsweep_status run_jobs(Engine *engine, Jobs *jobs);
void jobs_clear(Jobs *jobs);

#endif
