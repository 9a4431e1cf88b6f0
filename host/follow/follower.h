/* Checks one history while it is being written: see docs/live.md. It has no thread and waits for nothing. Its
 * caller adds bytes to its feed, and calls for a round whenever it likes. Each round checks the operations
 * that have finished since the last. */
#ifndef FOLLOW_FOLLOWER_H
#define FOLLOW_FOLLOWER_H

#include "follow/meaning.h"
#include "follow/object_table.h"

typedef ARRAY(LiveObject *) LiveObjects;

/* It must not move once it has begun. */
typedef struct {
    Feed feed;
    Workspace workspace;
    Meaning meaning;
    ObjectTable table;

    Moment moment;         /* of the last round */
    uint64_t checked_line; /* of its last event */
    uint64_t operations;   /* how many had been invoked by then */
    LiveObjects with_open; /* the objects that had one open */
    LiveObjects undecided; /* those that are unchecked or waiting */
    LiveObject *culprit;   /* the one that is invalid or an error */
    uint64_t fault_line;   /* of the meaning's fault; or 0 */
    bool has_taken_all;    /* the feed is no longer open, and a round has seen that */
    bool is_too_large;     /* for --memory */

    uint64_t tidied_at;   /* an event */
    double tidied_when;   /* by clock_seconds */
    double sweep_seconds; /* as in a Trimming */
    uint64_t collect_at;  /* the bytes of values at which those that are no longer used are dropped */
    uint64_t short_at;    /* the bytes in all at which it is short of memory */
} Follower;

/* `model` is NULL under --model auto. Options that cannot be followed are LINSWEEP_BAD_USAGE. Everything
 * passed must outlive the follower, which needs freeing even if this fails. */
linsweep_status follower_begin(Follower *follower, Solver *solver, const Model *model, const char *path,
                               FollowLimits limits, linsweep_error *error);
void follower_free(Follower *follower);

/* A round that is cancelled loses nothing: the next takes up what it left. */
linsweep_status follower_round(Follower *follower);

/* Ends the wait of each object that has failed since before this time, by clock_seconds, unless an open
 * operation completes with another value. The next round takes those operations as they were invoked. */
void follower_stop_waiting(Follower *follower, double time);

/* Whether a round would do anything, though no more has been read. */
bool follower_has_work(const Follower *follower);

/* Whether it has its verdict. */
bool follower_is_over(const Follower *follower);

#endif
