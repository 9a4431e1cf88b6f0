/* Containers of distinct values. The bug is to remove the wrong item, or where any item would do, to claim
 * that there is none. */
#include "models/container/container.h"
#include "models/simulated_items.h"

static void choose_in_order(Simulation *simulation, SimulatedCall *call) {
    call->function = chooses_to_insert(simulation, simulation->object) ? CONTAINER_F_ADD : CONTAINER_F_REMOVE;
    if (call->function == CONTAINER_F_ADD)
        call->input = next_distinct(simulation);
}

/* A priority queue would be a plain one if its values rose. Multiplying by an odd number scatters them, and
 * keeps them distinct. */
static void choose_scattered(Simulation *simulation, SimulatedCall *call) {
    call->function = chooses_to_insert(simulation, simulation->object) ? CONTAINER_F_ADD : CONTAINER_F_REMOVE;
    if (call->function == CONTAINER_F_ADD)
        call->input = value_natural(simulation->serial++ * 0x9e3779b1U & PAYLOAD_MASK);
}

/* A removal takes the item at `right`, or as the bug the one at `wrong`. */
static bool step_at(Simulation *simulation, SimulatedCall *call, uint32_t right, uint32_t wrong) {
    SimulatedItems *contents = simulation->object;
    if (call->function == CONTAINER_F_ADD) {
        call->fails = contents->held == MOST_HELD;
        if (!call->fails)
            put_item(contents, call->input, call->client);
    } else if (contents->held) {
        call->output = take_item(contents, right != wrong && injects_bug(simulation, call) ? wrong : right);
    }
    return true;
}

static bool step_fifo(Simulation *simulation, SimulatedCall *call) {
    const SimulatedItems *contents = simulation->object;
    return step_at(simulation, call, 0, contents->held - 1);
}

static bool step_stack(Simulation *simulation, SimulatedCall *call) {
    const SimulatedItems *contents = simulation->object;
    return step_at(simulation, call, contents->held - 1, 0);
}

static bool step_priority(Simulation *simulation, SimulatedCall *call) {
    const SimulatedItems *contents = simulation->object;
    uint32_t least = 0, greatest = 0;
    for (uint32_t i = 1; i < contents->held; i++) {
        least = contents->items[i].value < contents->items[least].value ? i : least;
        greatest = contents->items[i].value > contents->items[greatest].value ? i : greatest;
    }
    return step_at(simulation, call, least, greatest);
}

static bool step_unordered(Simulation *simulation, SimulatedCall *call) {
    const SimulatedItems *contents = simulation->object;
    uint32_t index = random_below(simulation, contents->held);
    if (call->function == CONTAINER_F_REMOVE && contents->held && injects_bug(simulation, call))
        return true;
    return step_at(simulation, call, index, index);
}

const Simulator fifo_queue_simulator = {
    .object_size = sizeof(SimulatedItems), .choose = choose_in_order, .step = step_fifo};
const Simulator unordered_queue_simulator = {
    .object_size = sizeof(SimulatedItems), .choose = choose_in_order, .step = step_unordered};
const Simulator priority_queue_simulator = {
    .object_size = sizeof(SimulatedItems), .choose = choose_scattered, .step = step_priority};
const Simulator stack_simulator = {
    .object_size = sizeof(SimulatedItems), .choose = choose_in_order, .step = step_stack};
