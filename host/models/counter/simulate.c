/* The object is the sum. The bug is a read that falls behind. */
#include "models/counter/counter.h"
#include "models/simulation.h"

static void choose(Simulation *simulation, SimulatedCall *call) {
    call->function = random_below(simulation, 2) ? COUNTER_ADD : COUNTER_READ;
    if (call->function == COUNTER_ADD)
        call->input = value_natural(1 + random_below(simulation, FEW_VALUES));
}

static bool step(Simulation *simulation, SimulatedCall *call) {
    int64_t *sum = simulation->object;
    if (call->function == COUNTER_ADD)
        *sum += value_as_integer(simulation->values, call->input);
    else
        call->output =
            value_integer(simulation->values, *sum - (injects_bug(simulation, call) ? FEW_VALUES : 0));
    return true;
}

const Simulator counter_simulator = {.object_size = sizeof(int64_t), .choose = choose, .step = step};
