/* The object is the value that it holds. The bug is a read of some other value. */
#include "models/bugs.h"
#include "models/register/register.h"

static void choose_among(Simulation *simulation, SimulatedCall *call, uint32_t functions) {
    call->function = random_below(simulation, functions);
    if (call->function != REGISTER_READ)
        call->input = one_of_few(simulation);
    if (call->function == REGISTER_CAS)
        call->input = pair_of(simulation, call->input, one_of_few(simulation));
}

static void choose_without_cas(Simulation *simulation, SimulatedCall *call) {
    choose_among(simulation, call, REGISTER_WRITE + 1);
}

static void choose_with_cas(Simulation *simulation, SimulatedCall *call) {
    choose_among(simulation, call, REGISTER_CAS + 1);
}

static bool step(Simulation *simulation, SimulatedCall *call) {
    Value *held = simulation->object, expected = *held, written = call->input;
    if (call->function == REGISTER_CAS)
        value_as_pair(simulation->values, call->input, &expected, &written);
    call->fails = expected != *held;
    if (call->function == REGISTER_READ)
        call->output = read_one_of_few(simulation, call, *held);
    else if (!call->fails)
        *held = written;
    return true;
}

/* ---- Planted bugs ---- */

static void act(Simulation *simulation, Mark gives, Mark gets, SimulatedCall *call) {
    Value given = value_of_mark(simulation, gives), got = value_of_mark(simulation, gets);
    call->function = !gives ? REGISTER_READ : gets ? REGISTER_CAS : REGISTER_WRITE;
    call->input = gives && gets ? pair_of(simulation, got, given) : given;
    call->output = gives ? call->input : got;
}

static void settle(Simulation *simulation, Mark remains) {
    *(Value *)simulation->object = value_of_mark(simulation, remains);
}

static const Bug *const bugs[] = {BUGS_OF_CELLS, NULL};
static const Bug *const bugs_with_cas[] = {BUGS_OF_CELLS, &bug_lost_update, NULL};

const Simulator register_simulator = {.object_size = sizeof(Value),
                                      .choose = choose_without_cas,
                                      .step = step,
                                      .bugs = bugs,
                                      .act = act,
                                      .settle = settle};
const Simulator cas_register_simulator = {.object_size = sizeof(Value),
                                          .choose = choose_with_cas,
                                          .step = step,
                                          .bugs = bugs_with_cas,
                                          .act = act,
                                          .settle = settle};
