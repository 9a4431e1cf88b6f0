/* What a rung of the ladder is. A rung is one way of attacking a problem, which works in turns of growing
 * size. It either asks for sweeps, or searches on the host.
 *
 * It knows nothing of the other rungs: table.c lists them, and solve/ladder.c gives out the turns. */
#ifndef SOLVE_RUNGS_RUNG_H
#define SOLVE_RUNGS_RUNG_H

#include "solve/search_turn.h"

#include <assert.h>

/* What all the rungs of one problem share. */
typedef struct {
    const Problem *problem;
    const Options *options;
    /* The return at which the search for a valid order is stuck, or TIME_NEVER before there is one. It says
     * where to look for a violation, and is reported with `unknown`. No verdict depends on it. */
    Time stuck;
    EventStream stream; /* of the whole problem; zeroed until a rung asks for it with whole_stream */
} RungContext;

static inline void note_stuck(RungContext *context, Time reached) {
    if (reached != TIME_NEVER && (context->stuck == TIME_NEVER || reached > context->stuck))
        context->stuck = reached;
}

/* The terms of one turn. */
typedef struct {
    RungContext *context;
    TimeBudget *budget;      /* for each of the turn's jobs */
    bool records_path;       /* a proof of validity must come with its path */
    uint64_t work_allowance; /* the work after which a turn with no natural end should give way */
    bool has_searches;       /* on the host, which wait for their turns */
    bool is_last_resort;     /* no other sweep that is left can decide every problem */
} RungTurn;

/* The work limit for each of so many sweeps of a stream in one turn. */
static inline uint64_t work_limit_of(const RungTurn *turn, const EventStream *stream, size_t job_count) {
    enum { LEAST_WORK_LIMIT = 1 << 16, WORK_LIMIT_PER_EVENT = 256 };
    uint64_t least = LEAST_WORK_LIMIT + (uint64_t)WORK_LIMIT_PER_EVENT * stream->shape.event_count;
    return MAX(least, turn->work_allowance / job_count);
}

typedef enum {
    RUNG_GOES_ON,     /* it has proved nothing, and wants another turn */
    RUNG_EXHAUSTED,   /* it has proved nothing, and has nothing left to try */
    RUNG_VALID,       /* it has found an order of the whole problem */
    RUNG_INVALID,     /* it has proved that there is none */
    RUNG_BEYOND_LIMIT /* all is valid up to a point where more operations are open than there are slots */
} RungOutcome;

typedef struct {
    RungOutcome outcome;
    linsweep_settler method; /* with either verdict */
    Time wrong_by;           /* if invalid: the return at which the proof ended */
    Path path;               /* if valid and the turn records a path; the ladder frees it */
} RungResult;

/* The calls for one problem never overlap, though other rungs' calls may come between the two halves of a
 * turn, and on other threads. They should be brief: the long work belongs in the jobs. */
typedef struct {
    /* Whether the rung is sound for this problem, is of any use, and is not switched off by --tune. A search
     * on the host is asked about the first object of its agenda. */
    bool (*applies)(const Problem *problem, const Options *options);

    size_t state_size; /* of the rung's own state for one problem, which is zeroed before its first turn */

    /* Appends the turn's jobs. What they point to must last until end_turn. False without memory. */
    bool (*begin_turn)(void *state, const RungTurn *turn, Jobs *jobs);

    /* Reads the results of those jobs, in the same order. Any of them may have run out of time, work or
     * memory. A verdict is final and nothing checks it, so it must be a proof. After RUNG_VALID without a
     * path, the rung may be given further turns that record one. */
    RungResult (*end_turn)(void *state, const RungTurn *turn, Job *jobs);

    /* Frees what the state points to, even in the middle of a turn. NULL if there is nothing. */
    void (*release)(void *state);

    /* A rung that searches on the host has this in place of begin_turn and end_turn. It goes on from where
     * its last turn ended, until turn_spend is false. It may run beside other rungs' calls. Its verdict too
     * must be a proof. If it lacks memory, or finds that the problem is not for it, it is exhausted. */
    RungResult (*search)(void *state, SearchTurn *turn);
} RungMethods;

/* The result of a sweep that allowed every real order, dropped nothing, and died. */
static inline RungResult result_of_refutation(const Job *job) {
    assert(job->refutes && job_refuted(job));
    return (RungResult){.outcome = RUNG_INVALID, .method = job->method, .wrong_by = job->reached};
}

/* The verdicts of a search on the host, which --stats counts with those of the lane kernel. */
static inline RungResult result_of_order(Path path) {
    return (RungResult){.outcome = RUNG_VALID, .method = LINSWEEP_BY_LANE, .path = path};
}

static inline RungResult result_of_no_order(Time wrong_by) {
    return (RungResult){.outcome = RUNG_INVALID, .method = LINSWEEP_BY_LANE, .wrong_by = wrong_by};
}

static inline RungResult result_without_proof(bool wants_another_turn) {
    return (RungResult){.outcome = wants_another_turn ? RUNG_GOES_ON : RUNG_EXHAUSTED};
}

#endif
