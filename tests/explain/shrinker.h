/* Drives the product's shrinker through its internal interface. The oracle's types share names with the
 * product's, so one file cannot include both: histories come here as paths, and results go back by the
 * position of each invocation. A property that does not hold fails the running test. */
#ifndef EXPLAIN_SHRINKER_H
#define EXPLAIN_SHRINKER_H

#include "linsweep.h"

enum { MOST_EVENTS = 512 };

typedef enum { OP_DROPPED, OP_KEPT, OP_WEAKENED, OP_REWRITTEN } OpEdit;

/* What became of each operation, by the position of its invocation. */
typedef struct {
    OpEdit of[MOST_EVENTS];
} OpEdits;

typedef struct {
    int (*below)(void *context, int bound);
    void *context;
} RandomSource;

/* Makes random moves on a valid history's first task. Returns the move after which it was no longer valid,
 * or NULL. */
const char *shrinker_move_at_random(linsweep_checker *checker, const char *path, RandomSource random,
                                    OpEdits *edits);

/* Shrinks an invalid history's first invalid task. Returns what is wrong with the result, or NULL. */
const char *shrinker_shrink(linsweep_checker *checker, const char *path, OpEdits *edits);

#endif
