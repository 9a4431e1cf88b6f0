/* Every model as a small program that computes its own results, one substep at a time. The oracle tries
 * every choice and compares results; the generator picks a choice at random and records the results. */
#ifndef ORACLE_SPECIFICATION_H
#define ORACLE_SPECIFICATION_H

#include "case.h"

/* A concurrent queue's producers are the processes below MOST_PRODUCERS. */
enum { MOST_HELD = 16, MOST_PRODUCERS = 3 };

/* An object's state. State and Progress hold only ints and keep unused fields zero, so that the oracle can
 * hash and compare them as bytes. */
typedef struct {
    Datum value;
    int unfinished; /* steps taken of a sequence that must be atomic */
    int count;
    Datum items[MOST_HELD]; /* oldest first; or the cells of a model with transactions */
    int tags[MOST_HELD];    /* each item's producer, or each cell's version */
} State;

/* How far one operation has got through its substeps. */
typedef struct {
    int steps;
    int seen, sum; /* sub-queues looked at, a bit each; and their sizes */
    int versions[MOST_CELLS];
    Data out; /* the results computed so far */
} Progress;

typedef enum { STEP_BLOCKED, STEP_TAKEN, STEP_FINAL } StepOutcome;

State initial_state(Rules rules);
Datum operand_of_cas(ModelId model, const State *state, Datum datum); /* in kv, nil is a missing key */

/* A substep may have several outcomes, such as which item of an unordered queue to remove. Not every choice
 * need be possible. */
int choice_count(ModelId model, const State *state);

/* Takes the operation's next substep, in place. It ignores op->out. After STEP_BLOCKED, `state` and
 * `progress` mean nothing. */
StepOutcome take_substep(ModelId model, State *state, const Op *op, Progress *progress, int choice);

#endif
