/* The shrinker, driven from inside the product. The oracle's types cannot meet the product's in one file, so
 * histories come here as paths, and results go back by event. A property that does not hold fails the running
 * test. */
#ifndef EXPLAIN_SPECIMEN_H
#define EXPLAIN_SPECIMEN_H

#include "linsweep.h"

enum { MOST_EVENTS = 512 };

typedef enum { FATE_DROPPED, FATE_KEPT, FATE_WEAKENED, FATE_REWRITTEN } Fate;

/* What became of each operation, by the position of its invocation. */
typedef struct {
    Fate of[MOST_EVENTS];
} Fates;

typedef struct {
    int (*roll)(void *dice, int sides);
    void *dice;
} Chance;

/* Makes random moves on a valid history's first task. Returns the move after which it was no longer valid,
 * or NULL. */
const char *specimen_move_at_random(linsweep_checker *checker, const char *path, Chance chance, Fates *fates);

/* Shrinks an invalid history's first invalid task. Returns what is wrong with the result, or NULL. */
const char *specimen_shrink(linsweep_checker *checker, const char *path, Fates *fates);

#endif
