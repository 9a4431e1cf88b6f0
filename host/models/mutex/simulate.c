/* The object is whether the lock is held. The bug is to let a second client in. */
#include "models/mutex/mutex.h"
#include "models/simulation.h"

static void choose(Simulation *simulation, SimulatedCall *call) {
    call->function = random_below(simulation, MUTEX_RELEASE + 1);
}

static bool step(Simulation *simulation, SimulatedCall *call) {
    bool *is_held = simulation->object, acquires = call->function == MUTEX_ACQUIRE;
    call->fails = acquires ? *is_held && !injects_bug(simulation, call) : !*is_held;
    *is_held = acquires;
    return true;
}

const Simulator mutex_simulator = {.object_size = sizeof(bool), .choose = choose, .step = step};
