/* The contents of a simulated queue or stack, for the simulators of containers. */
#ifndef MODELS_SIMULATED_ITEMS_H
#define MODELS_SIMULATED_ITEMS_H

#include "models/simulation.h"

#include <assert.h>
#include <string.h>

enum { MOST_HELD = 32 }; /* a container that is full refuses an insertion */

typedef struct {
    Value value;
    uint32_t producer;
} SimulatedItem;

typedef struct {
    SimulatedItem items[MOST_HELD]; /* oldest first */
    uint32_t held;
    uint32_t reserved; /* places for the items that bulk insertions in progress have yet to put in */
} SimulatedItems;

/* Whether the next call is to be an insertion. */
static inline bool chooses_to_insert(Simulation *simulation, const SimulatedItems *contents) {
    return contents->held + contents->reserved < MOST_HELD && random_below(simulation, 2);
}

static inline void put_item(SimulatedItems *contents, Value value, uint32_t producer) {
    assert(contents->held < MOST_HELD);
    contents->items[contents->held++] = (SimulatedItem){value, producer};
}

static inline Value take_item(SimulatedItems *contents, uint32_t index) {
    assert(index < contents->held);
    Value value = contents->items[index].value;
    contents->held--;
    memmove(contents->items + index, contents->items + index + 1,
            (contents->held - index) * sizeof(SimulatedItem));
    return value;
}

#endif
