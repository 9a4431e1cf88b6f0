/* The object is the value that the register holds. The bug is a read of some other value. */
#include "models/simulation.h"
#include "models/wr/wr.h"

static void choose(Simulation *simulation, SimulatedCall *call) { call->input = one_of_few(simulation); }

static bool write_then_read(Simulation *simulation, SimulatedCall *call, uint32_t reads) {
    Value *held = simulation->object;
    if (call->steps == 0)
        *held = call->input;
    else if (call->steps == 1)
        call->output = read_one_of_few(simulation, call, *held);
    else
        call->output = pair_of(simulation, call->output, read_one_of_few(simulation, call, *held));
    return call->steps == reads;
}

static bool step_wr(Simulation *simulation, SimulatedCall *call) {
    return write_then_read(simulation, call, 1);
}
static bool step_wrr(Simulation *simulation, SimulatedCall *call) {
    return write_then_read(simulation, call, 2);
}

const Simulator wr_simulator = {.object_size = sizeof(Value), .choose = choose, .step = step_wr};
const Simulator wrr_simulator = {.object_size = sizeof(Value), .choose = choose, .step = step_wrr};
