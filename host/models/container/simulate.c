/* Containers of distinct values. The bug is to remove the wrong item, or where any item would do, to claim
 * that there is none. */
#include "models/bugs.h"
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

/* ---- Planted bugs ---- */

/* Marks are less than all other items, so a priority queue gives them first. */
static void act(Simulation *simulation, Mark gives, Mark gets, SimulatedCall *call) {
    call->function = gives ? CONTAINER_F_ADD : CONTAINER_F_REMOVE;
    call->input = value_of_mark(simulation, gives);
    call->output = value_of_mark(simulation, gives ? gives : gets);
}

/* A FIFO queue gives them first only if it is empty. */
static void dequeue_all(Simulation *simulation) {
    SimulatedItems *contents = simulation->object;
    while (contents->held)
        record_planted(simulation, planted_call(CONTAINER_F_REMOVE, VALUE_NIL, take_item(contents, 0)));
}

/* The last pop shows that mark 2 was still on top of mark 1. */
static const Bug reordered_pops = {
    .name = "reordered",
    .length = 4,
    .steps = {{.gives = MARK_1}, {.gives = MARK_2}, {.gets = MARK_1}, {.gets = MARK_2}}};

static const Bug *const unordered_bugs[] = {BUGS_OF_ITEMS, NULL};
static const Bug *const queue_bugs[] = {BUGS_OF_ITEMS, &bug_reordered_items, NULL};
static const Bug *const stack_bugs[] = {BUGS_OF_ITEMS, &reordered_pops, NULL};

const Simulator fifo_queue_simulator = {.object_size = sizeof(SimulatedItems),
                                        .choose = choose_in_order,
                                        .step = step_fifo,
                                        .bugs = queue_bugs,
                                        .act = act,
                                        .clear = dequeue_all,
                                        .has_long_scripts = true};
const Simulator unordered_queue_simulator = {.object_size = sizeof(SimulatedItems),
                                             .choose = choose_in_order,
                                             .step = step_unordered,
                                             .bugs = unordered_bugs,
                                             .act = act};
const Simulator priority_queue_simulator = {.object_size = sizeof(SimulatedItems),
                                            .choose = choose_scattered,
                                            .step = step_priority,
                                            .bugs = queue_bugs,
                                            .act = act};
const Simulator stack_simulator = {.object_size = sizeof(SimulatedItems),
                                   .choose = choose_in_order,
                                   .step = step_stack,
                                   .bugs = stack_bugs,
                                   .act = act};
