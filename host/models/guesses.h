/* Guessing the state that an object started in, from what its operations found. A guess is checked by the
 * solver before it is shown, so a wrong one only costs time. */
#ifndef MODELS_GUESSES_H
#define MODELS_GUESSES_H

#include "models/effects.h"

enum { MOST_INITIAL_GUESSES = 8 };

/* Values for --initial, best first. */
typedef struct {
    Values *values; /* the rules' table, to which guesses are added */
    Value items[MOST_INITIAL_GUESSES];
    size_t count;
} Guesses;

/* Ignores VALUE_ABSENT and repeats. Returns whether there is room for more. */
bool guesses_add(Guesses *guesses, Value value);

/* Adds the values that are needed before any write has to have taken effect. */
void guess_early_needs(const Effects *effects, Guesses *guesses);

/* Lists a cell and a value for each cell that is needed to hold what no write could have put there yet. False
 * without memory. */
bool list_unwritten_needs(const Effects *effects, Words *pairs);

/* Lists the items that come out of a container before they go in, in that order. False without memory. */
bool list_surplus_items(const Effects *effects, Words *items);

/* The result of the first operation that only reads, or VALUE_ABSENT. */
Value first_read_result(const Effects *effects);

#endif
