/* Seeded random trials. */
#ifndef ORACLE_MAKER_H
#define ORACLE_MAKER_H

#include "trial.h"

#include <stdint.h>

typedef struct {
    uint64_t state;
} Dice;

int roll(Dice *dice, int sides); /* from 0 */

enum { ALL_DISTINCT = 0, MOST_CLIENTS = 16 };

typedef struct {
    int ops, clients, keys;
    int values;            /* how many there are to write, or ALL_DISTINCT */
    int crashes, failures; /* per thousand operations */
} Shape;

/* Runs clients against the model. The result is correct under the model's own condition. */
Trial make_true_trial(Rules rules, Shape shape, Dice *dice);

/* Changes one thing: a result, an outcome, or when a process ran. The result may still be correct. */
Trial make_mutant(const Trial *trial, Dice *dice);

/* Small enough for the oracle, of a random shape, and mutated to the edge of correctness: nearly always just
 * beyond it if `wrong`, and otherwise just short of it. */
Trial make_near_miss(Rules rules, bool wrong, Dice *dice);

#endif
