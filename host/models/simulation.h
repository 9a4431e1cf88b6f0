/* Synthetic histories. A model's simulator is a correct object, which gives one wrong result when it is told
 * to; simulate() runs clients against it. Overlap may excuse such a result, but not a planted bug: see
 * bugs.h. */
#ifndef MODELS_SIMULATION_H
#define MODELS_SIMULATION_H

#include "models/model.h"

enum { MOST_SIMULATED_OPERATIONS = 100000000 }; /* in one history */

/* One operation in progress. */
typedef struct {
    uint32_t client;
    uint32_t function; /* an index among the model's */
    Value input, output, key, producer;
    uint32_t steps; /* taken so far */
    bool crashes, fails;
    void *progress; /* the simulator's `progress_size` bytes, zeroed when it is invoked */
} SimulatedCall;

/* The part of one history's simulation that a simulator sees. */
typedef struct {
    Values *values;
    uint64_t random;
    bool bug_is_due;
    uint32_t serial; /* for values that are to be distinct: the next one */
    void *object;    /* the simulator's `object_size` bytes, zeroed at the start */
} Simulation;

typedef struct Bug Bug;
typedef enum { NO_MARK, MARK_1, MARK_2, MARK_3 } Mark; /* a value that only a planted bug uses */

struct Simulator {
    size_t object_size, progress_size;
    /* Picks the call's function and input. */
    void (*choose)(Simulation *simulation, SimulatedCall *call);
    /* Takes one indivisible step, and says whether it was the last. The output starts as the input. */
    bool (*step)(Simulation *simulation, SimulatedCall *call);

    /* ---- For planted bugs. All are optional. ---- */
    const Bug *const *bugs; /* ends with NULL */
    /* Fills in a call and its result for one step of a script, without changing the object. */
    void (*act)(Simulation *simulation, Mark gives, Mark gets, SimulatedCall *call);
    /* Records the operations that must come before a script, to give its marks the object to themselves. */
    void (*clear)(Simulation *simulation);
    /* Changes the object to hold what a script leaves. */
    void (*settle)(Simulation *simulation, Mark remains);
    /* A bug may take one more operation for each that was called before it. */
    bool has_long_scripts;
};

/* The kinds of bug to plant. If there are none, a history with a bug gets one wrong result in their place. */
typedef ARRAY(const Bug *) BugList;

/* The bug that the workload's history of this ordinal gets from the list, or NULL. */
const Bug *bug_planted_in(const linsweep_workload *workload, const BugList *bugs, uint64_t ordinal);

/* Adds the workload's history of this ordinal to the batch, which is then to be sealed. No history depends on
 * another, so threads can make them side by side. The name must last as long as the batch. False without
 * memory. */
bool simulate(const Model *model, const linsweep_workload *workload, const BugList *bugs, uint64_t ordinal,
              const char *name, Batch *batch);

/* ---- For the simulators ---- */

enum { FEW_VALUES = 5 }; /* as in Jepsen's register tests */

static inline SimulatedCall planted_call(uint32_t function, Value input, Value output) {
    return (SimulatedCall){.function = function,
                           .input = input,
                           .output = output,
                           .key = VALUE_ABSENT,
                           .producer = VALUE_ABSENT};
}

/* Adds an operation of a script to the history. It returns as soon as it is called. */
void record_planted(Simulation *simulation, SimulatedCall call);

/* Of the calls so far of one function: how many must have taken effect by now, and how many may have. */
typedef struct {
    uint32_t certain, possible;
} CallCounts;

CallCounts count_calls(const Simulation *simulation, uint32_t function);

/* SplitMix64. */
static inline uint64_t random_bits(Simulation *simulation) {
    uint64_t z = simulation->random += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static inline uint32_t random_below(Simulation *simulation, uint32_t end) {
    return (uint32_t)((random_bits(simulation) >> 32) * end >> 32);
}

static inline Value one_of_few(Simulation *simulation) {
    return value_natural(random_below(simulation, FEW_VALUES));
}

static inline Value next_distinct(Simulation *simulation) { return value_natural(simulation->serial++); }

/* True once, when this call is to give the history's wrong result. Ask only if the call has one to give. */
static inline bool injects_bug(Simulation *simulation, const SimulatedCall *call) {
    if (!simulation->bug_is_due || call->crashes)
        return false;
    simulation->bug_is_due = false;
    return true;
}

/* The result of reading a register that holds one of the few values: that, or as the bug another of them. */
static inline Value read_one_of_few(Simulation *simulation, const SimulatedCall *call, Value held) {
    if (!injects_bug(simulation, call))
        return held;
    return value_natural(((held & PAYLOAD_MASK) + 1 + random_below(simulation, FEW_VALUES - 1)) % FEW_VALUES);
}

static inline Value pair_of(Simulation *simulation, Value first, Value second) {
    return value_of_items(simulation->values, KIND_VECTOR, (Value[]){first, second}, 2);
}

#endif
