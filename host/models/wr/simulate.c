/* The object is the value that the register holds. The bug is a read of some other value. */
#include "models/bugs.h"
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

/* ---- Planted bugs ---- */

static void act_wr(Simulation *simulation, Mark gives, Mark gets, SimulatedCall *call) {
    call->input = value_of_mark(simulation, gives);
    call->output = value_of_mark(simulation, gets ? gets : gives);
}

static void act_wrr(Simulation *simulation, Mark gives, Mark gets, SimulatedCall *call) {
    act_wr(simulation, gives, gets, call);
    call->output = pair_of(simulation, call->input, call->output);
}

static void settle(Simulation *simulation, Mark remains) {
    *(Value *)simulation->object = value_of_mark(simulation, remains);
}

const Simulator wr_simulator = {.object_size = sizeof(Value),
                                .choose = choose,
                                .step = step_wr,
                                .bugs = bugs_of_swaps,
                                .act = act_wr,
                                .settle = settle};
const Simulator wrr_simulator = {.object_size = sizeof(Value),
                                 .choose = choose,
                                 .step = step_wrr,
                                 .bugs = bugs_of_swaps,
                                 .act = act_wrr,
                                 .settle = settle};
