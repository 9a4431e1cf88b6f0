/* One problem's way up the ladder: the state of each rung, the sweeps that it wants next, and what their
 * results mean. Running the sweeps is the caller's part. */
#ifndef SOLVE_CLIMB_H
#define SOLVE_CLIMB_H

#include "solve/ladder.h"
#include "solve/pieces.h"

typedef enum {
    RUNG_PIECES,
    RUNG_THRIFTY,
    RUNG_NARROW,
    RUNG_LOOSE,
    RUNG_RELAXED,
    RUNG_WINDOWS,
    RUNG_COUNT
} RungName;

typedef struct {
    bool open, is_running;
    Word level, room_level;
    uint64_t work;
    Words counted; /* the loose and relaxed rungs' classes that cannot be reused */
} Rung;

typedef struct {
    Search *search;
    const Options *options;
    bool is_decided, traces, passed;
    uint64_t work; /* of all its sweeps */
    Rung rungs[RUNG_COUNT];
    Time stuck; /* how far anything is known or thought to be valid */
    EventStream stream;
    Pieces *pieces;
    ARRAY(EventStream) windows;

    /* Of the turn that is being posted or digested. */
    RungName turn;
    TimeBudget *turn_budget;
} Climb;

/* One rung's jobs, among others. */
typedef struct {
    RungName rung;
    size_t first_job, job_count;
} Turn;

/* `can_trace` says that recording a path from the start costs little. */
void climb_begin(Climb *climb, Search *search, const Options *options, bool can_trace);
void climb_end(Climb *climb);

RungName climb_next_rung(const Climb *climb); /* RUNG_COUNT if every open one is running */
/* Appends the next rung's jobs, or else decides that the problem is unknown. */
Turn climb_take_turn(Climb *climb, TimeBudget *budget, Jobs *jobs);
/* Takes the results of a turn, in a climb that is not yet decided. */
void climb_digest(Climb *climb, Turn turn, Jobs *all);

#endif
