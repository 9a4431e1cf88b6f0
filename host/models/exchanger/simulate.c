/* The object is the call that waits for a partner, if any. The bug is to tell one partner that there was
 * none. */
#include "models/bugs.h"
#include "models/exchanger/exchanger.h"

static void choose(Simulation *simulation, SimulatedCall *call) { call->input = next_distinct(simulation); }

/* A call takes the offer of one that is waiting. If there is none it waits for one step, and then gives up.
 */
static bool step(Simulation *simulation, SimulatedCall *call) {
    SimulatedCall **waiting = simulation->object, *partner = *waiting;
    if (call->steps) {
        if (partner == call)
            *waiting = NULL;
        return true;
    }
    if (!partner) {
        *waiting = call;
        call->output = VALUE_NIL;
        return false;
    }
    *waiting = NULL;
    partner->output = call->input;
    call->output = injects_bug(simulation, call) ? VALUE_NIL : partner->input;
    return true;
}

/* ---- Planted bugs ---- */

static void act(Simulation *simulation, Mark gives, Mark gets, SimulatedCall *call) {
    call->input = value_of_mark(simulation, gives);
    call->output = value_of_mark(simulation, gets);
}

const Simulator exchanger_simulator = {.object_size = sizeof(SimulatedCall *),
                                       .choose = choose,
                                       .step = step,
                                       .bugs = bugs_of_swaps,
                                       .act = act};
