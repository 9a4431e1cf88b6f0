/* One problem's ladder: whose turn it is among the rungs, and what their results decide. The caller runs the
 * jobs of each turn. A ladder is not safe for two threads at once. */
#ifndef SOLVE_LADDER_H
#define SOLVE_LADDER_H

#include "device/resources.h"
#include "solve/rungs/table.h"
#include "solve/task.h"

/* A problem for the ladder, and its answer. The caller sets the first six fields and zeroes the rest. */
typedef struct {
    Problem problem; /* prepared for the sweep */
    TimeBudget budget;
    bool wants_path;
    bool is_weak; /* the condition does not keep real time, so any number of operations may be open */
    const ProgramOrder *program; /* if the problem is a whole history under sequential consistency; or NULL */
    size_t task;                 /* the caller's number for it, which the ladder does not read */

    Decision decision; /* LINSWEEP_ERROR if two rungs contradict each other */
    Path path;         /* if it is valid, and a path is wanted */
} LadderSearch;

/* One rung on one problem. */
typedef struct {
    bool is_open;    /* it applies, and is not exhausted */
    bool is_running; /* a turn has begun and not ended */
    uint64_t charge; /* the work that it has done, plus any handicap */
    void *state;     /* the rung's own, from its first turn on */
    uint64_t held;   /* bytes, by a search on the host */
} Rung;

typedef struct {
    LadderSearch *search;
    RungContext context;
    MemoryBudget *memory;
    Agenda agenda;          /* zeroed until a search on the host has a turn */
    Rung rungs[MOST_RUNGS]; /* as in rung_table */
    uint64_t work;          /* of all its jobs */
    bool records_path;
    bool is_known_valid; /* and goes on only to record the path */
    bool met_limit;      /* the sweeps have gone as far as their slots allow */
    bool lacked_memory;  /* a search on the host that could have gone further */
    bool is_decided;
} Ladder;

/* A turn that has begun: whose it is, and where its jobs are among those of other ladders. */
typedef struct {
    size_t rung;
    TimeBudget *budget;
    size_t first_job, job_count;

    /* For a search on the host, which has no jobs. */
    bool is_search;
    SearchTurn search;
    RungResult result;
} LadderTurn;

/* `recording_is_cheap` says that a path can be recorded from the start at little cost. The search may be
 * decided at once. */
void ladder_open(Ladder *ladder, LadderSearch *search, Resources *resources, bool recording_is_cheap);
void ladder_close(Ladder *ladder); /* may be called twice, and on a zeroed ladder */

size_t ladder_count_running(const Ladder *ladder); /* rungs in the middle of a turn */
size_t ladder_count_waiting(const Ladder *ladder); /* open rungs that are not */
/* Whether turns of different rungs may overlap from here on. */
bool ladder_allows_overlap(const Ladder *ladder);

/* Appends the jobs of the waiting rung whose turn it is. If time or memory has run out, it decides that the
 * search is unknown instead, and the turn is not to be ended. */
LadderTurn ladder_begin_turn(Ladder *ladder, TimeBudget *budget, Jobs *jobs);
/* Runs a turn that is a search on the host. Other turns of the ladder may begin and end meanwhile. */
void ladder_search(Ladder *ladder, LadderTurn *turn);
/* Reads the results of a turn's jobs or of its search. The ladder must still be undecided. */
void ladder_end_turn(Ladder *ladder, LadderTurn *turn, Jobs *jobs);
void ladder_drop_turn(LadderTurn *turn); /* frees one that has run, and is not to be ended */

/* The completion to report for a proof that ended at `wrong_by`. */
Time failing_time(const Problem *problem, Time wrong_by);

#endif
