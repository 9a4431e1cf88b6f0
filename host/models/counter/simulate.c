/* The object is the sum. The bug is a read that falls behind. */
#include "models/bugs.h"
#include "models/counter/counter.h"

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

/* ---- Planted bugs ---- */

/* Each mark adds more than all the other operations together, so a sum shows how many marks it has. */
enum { MARK_AMOUNT = 1000000000 };
_Static_assert(MARK_AMOUNT / FEW_VALUES > MOST_SIMULATED_OPERATIONS, "the others could add up to a mark");

static int64_t sum_with(const Simulation *simulation, Mark mark) {
    return *(const int64_t *)simulation->object + (int64_t)mark * MARK_AMOUNT;
}

static void act(Simulation *simulation, Mark gives, Mark gets, SimulatedCall *call) {
    call->function = gives ? COUNTER_ADD : COUNTER_READ;
    call->output = value_integer(simulation->values, gives ? MARK_AMOUNT : sum_with(simulation, gets));
    call->input = gives ? call->output : VALUE_NIL;
}

static void settle(Simulation *simulation, Mark remains) {
    *(int64_t *)simulation->object = sum_with(simulation, remains);
}

/* One mark is added, and from then on two are read. */
static const Bug duplicate = {"duplicate", 2, {{.gives = MARK_1}, {.gets = MARK_2}}, .remains = MARK_2};
static const Bug *const bugs[] = {BUGS_OF_CELLS, &duplicate, NULL};

const Simulator counter_simulator = {.object_size = sizeof(int64_t),
                                     .choose = choose,
                                     .step = step,
                                     .bugs = bugs,
                                     .act = act,
                                     .settle = settle};
