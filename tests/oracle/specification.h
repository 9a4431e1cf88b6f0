/* Every model as a small program that computes its own results, one substep at a time. The oracle tries
 * every choice and compares results; the maker tries one at random and records them. */
#ifndef ORACLE_SPECIFICATION_H
#define ORACLE_SPECIFICATION_H

#include "trial.h"

/* A concurrent queue's producers are the processes below MOST_PRODUCERS. */
enum { MOST_HELD = 16, MOST_PRODUCERS = 3 };

/* These two hold only ints, and zero what they do not use, so equal ones have equal bytes. */
typedef struct {
    Datum value;
    int unfinished; /* steps taken of a sequence that must be atomic */
    int count;
    Datum items[MOST_HELD]; /* oldest first; or the cells of a multi-register */
    int marks[MOST_HELD];   /* each item's producer, or each cell's version */
} Thing;

typedef struct {
    int steps;
    int seen, sum; /* sub-queues looked at, a bit each; and their sizes */
    int versions[MOST_CELLS];
    Data out; /* so far */
} Stage;

typedef enum { STEP_BLOCKED, STEP_TAKEN, STEP_FINAL } Stepped;

Thing thing_at_start(Rules rules);
int choice_count(Of model, const Thing *thing);

/* Ignores op->out. After STEP_BLOCKED, `thing` and `stage` mean nothing. */
Stepped take_substep(Of model, Thing *thing, const Op *op, Stage *stage, int choice);

#endif
