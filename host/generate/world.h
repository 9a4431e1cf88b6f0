/* A simulated object and the calls on it. Each object is correct, except once where it is told to lie. */
#ifndef GENERATE_WORLD_H
#define GENERATE_WORLD_H

#include "history/history.h"

enum {
    FEW_VALUES = 5, /* that a register holds */
    CELLS = 16,     /* keys of a store, or members of a set */
    MOST_HELD = 32, /* items in a container */
    MOST_PARTS = 4, /* steps of a transaction, or items in a bulk operation */
};

/* One step of a transaction, or one item. */
typedef struct {
    bool writes;
    uint32_t cell;
    Value value;
    Value seen, stale; /* the cell's value at the snapshot, and the one before that */
} Part;

typedef struct {
    uint32_t client;
    uint32_t function; /* among the behaviour's */
    Value input, output, key, producer;
    uint32_t steps; /* taken so far */
    bool crashes, fails;
    Part parts[MOST_PARTS];
    uint32_t part_count;
} Call;

typedef struct {
    Value value;
    uint32_t producer;
} Item;

/* Zeroed at the start of a history, apart from the first two fields. */
typedef struct {
    Values *values;
    uint64_t random;
    bool owes_lie;
    uint32_t serial; /* of the next distinct value */

    int64_t number;
    Value cells[CELLS], former[CELLS];
    Item items[MOST_HELD]; /* oldest first */
    uint32_t held, promised;
    Call *offer; /* that waits for a partner */
} World;

typedef struct {
    const char *name;
    bool reads_only;
} Verb;

enum { MOST_VERBS = 5 };

typedef struct {
    const char *model;
    Verb verbs[MOST_VERBS];
    /* Picks the function and its input. */
    void (*choose)(World *world, Call *call);
    /* Takes one indivisible step, and says whether it was the last. The output starts as the input. */
    bool (*step)(World *world, Call *call);
} Behaviour;

/* Each list ends with one that has no model. */
extern const Behaviour cell_behaviours[], container_behaviours[], substep_behaviours[];

/* SplitMix64. */
static inline uint64_t draw(World *world) {
    uint64_t z = world->random += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static inline uint32_t below(World *world, uint32_t end) {
    return (uint32_t)((draw(world) >> 32) * end >> 32);
}
static inline bool chance(World *world, double share) {
    return (double)(draw(world) >> 11) * 0x1p-53 < share;
}
static inline Value any_of_few(World *world) { return value_natural(below(world, FEW_VALUES)); }

/* Whether this call is to give the history's false result. Ask only when there is one to give. */
static inline bool lies(World *world, const Call *call) {
    bool is_due = world->owes_lie && !call->crashes;
    world->owes_lie &= !is_due;
    return is_due;
}

/* What the register in the first cell holds, or for a lie, another of its few values. */
static inline Value read_register(World *world, const Call *call) {
    Value held = world->cells[0];
    if (!lies(world, call))
        return held;
    return value_natural(((held & PAYLOAD_MASK) + 1 + below(world, FEW_VALUES - 1)) % FEW_VALUES);
}

static inline void write_cell(World *world, uint32_t cell, Value value) {
    world->former[cell] = world->cells[cell];
    world->cells[cell] = value;
}

static inline Value pair_of(World *world, Value first, Value second) {
    return value_of_items(world->values, KIND_VECTOR, (Value[]){first, second}, 2);
}

#endif
