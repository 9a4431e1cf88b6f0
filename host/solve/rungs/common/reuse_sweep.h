/* Sweeps in which operations can take effect again and again. Such a sweep allows every real order and more,
 * with a far smaller frontier, since configurations no longer differ in what they have spent. It stops sooner
 * than drop a configuration, so its death proves the problem invalid. */
#ifndef SOLVE_RUNGS_COMMON_REUSE_SWEEP_H
#define SOLVE_RUNGS_COMMON_REUSE_SWEEP_H

#include "solve/rungs/rung.h"

/* The state of a rung that runs such sweeps. */
typedef struct {
    Word level;    /* each one makes the table of configurations four times as large */
    Words counted; /* a mask of the count fields of the classes that cannot be reused; if empty, none can */
} ReuseState;

void reuse_release(void *state); /* a ReuseState */

/* Reuse needs finitely many states, or a return would never run out of configurations. */
bool may_reuse(const Problem *problem, const Options *options);

/* A sweep of a stream. It is one of `job_count` that share the turn's work allowance. */
Job reuse_job(const ReuseState *reuse, const RungTurn *turn, const EventStream *stream, size_t job_count);

/* Appends one sweep of the whole problem, with these flags besides. False without memory. */
bool reuse_begin_turn(ReuseState *reuse, const RungTurn *turn, Word flags, Jobs *jobs);

/* Whether that sweep passed, by a path that took no class more often than it has members. */
bool passed_without_overuse(const Job *job);

/* After any other end of that sweep but a refutation, prepares a better one. False if there is none. */
bool reuse_improve(ReuseState *reuse, const Options *options, const Job *job);

#endif
