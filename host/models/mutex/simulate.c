/* The object is whether the lock is held. The bug is to let a second client in. */
#include "models/bugs.h"
#include "models/mutex/mutex.h"

static void choose(Simulation *simulation, SimulatedCall *call) {
    call->function = random_below(simulation, MUTEX_RELEASE + 1);
}

static bool step(Simulation *simulation, SimulatedCall *call) {
    bool *is_held = simulation->object, acquires = call->function == MUTEX_ACQUIRE;
    call->fails = acquires ? *is_held && !injects_bug(simulation, call) : !*is_held;
    *is_held = acquires;
    return true;
}

/* ---- Planted bugs ---- */

/* A lock has no values to mark, so these go by counting: in any order, and at any moment, there have been as
 * many acquires as releases, or one more. Each repeats its operation until even the open and crashed ones
 * cannot make that so. */
static void outnumber(Simulation *simulation, uint32_t function, uint32_t opposite, uint32_t lead) {
    uint32_t needed = count_calls(simulation, opposite).possible + lead;
    for (uint32_t done = count_calls(simulation, function).certain; done < needed; done++)
        record_planted(simulation, planted_call(function, VALUE_NIL, VALUE_NIL));
    *(bool *)simulation->object = function == MUTEX_ACQUIRE;
}

static void plant_two_holders(Simulation *simulation) {
    outnumber(simulation, MUTEX_ACQUIRE, MUTEX_RELEASE, 2);
}
static void plant_extra_release(Simulation *simulation) {
    outnumber(simulation, MUTEX_RELEASE, MUTEX_ACQUIRE, 1);
}

static const Bug *const bugs[] = {&(const Bug){"two-holders", .plant = plant_two_holders},
                                  &(const Bug){"extra-release", .plant = plant_extra_release}, NULL};

const Simulator mutex_simulator = {
    .object_size = sizeof(bool), .choose = choose, .step = step, .bugs = bugs, .has_long_scripts = true};
