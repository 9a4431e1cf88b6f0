/* The object is a bit for each of a few elements. The bug is to be wrong about one of them. */
#include "models/bugs.h"
#include "models/set/set.h"

enum { ELEMENTS = 16 };

/* A call's progress is the element that it is about. */
static void choose(Simulation *simulation, SimulatedCall *call) {
    uint32_t *element = call->progress;
    call->function = random_below(simulation, SET_F_READ + 1);
    *element = random_below(simulation, ELEMENTS);
    if (call->function != SET_F_READ)
        call->input = value_natural(*element);
    if (call->function == SET_F_CONTAINS)
        call->input = pair_of(simulation, call->input, VALUE_NIL);
}

static Value set_of(Values *values, uint32_t bits) {
    Value elements[ELEMENTS + MARK_3];
    size_t count = 0;
    for (uint32_t element = 0; element < LENGTH(elements); element++)
        if (bits >> element & 1)
            elements[count++] = value_natural(element);
    return value_of_items(values, KIND_SET, elements, count);
}

static bool step(Simulation *simulation, SimulatedCall *call) {
    uint32_t *bits = simulation->object, element = *(const uint32_t *)call->progress, bit = 1U << element;
    if (call->function == SET_F_ADD || call->function == SET_F_REMOVE) {
        *bits = call->function == SET_F_ADD ? *bits | bit : *bits & ~bit;
        return true;
    }
    uint32_t seen = injects_bug(simulation, call) ? *bits ^ bit : *bits;
    call->output = call->function == SET_F_READ
                       ? set_of(simulation->values, seen)
                       : pair_of(simulation, value_natural(element), seen & bit ? VALUE_TRUE : VALUE_FALSE);
    return true;
}

/* ---- Planted bugs ---- */

/* Marks are the elements after the others, and nothing removes them. */
static uint32_t bits_with(const Simulation *simulation, Mark mark) {
    return *(const uint32_t *)simulation->object | ((1U << mark) - 1) << ELEMENTS;
}

static void act(Simulation *simulation, Mark gives, Mark gets, SimulatedCall *call) {
    call->function = gives ? SET_F_ADD : SET_F_READ;
    call->input = gives ? value_natural(ELEMENTS + gives - MARK_1) : VALUE_NIL;
    call->output = gives ? call->input : set_of(simulation->values, bits_with(simulation, gets));
}

static void settle(Simulation *simulation, Mark remains) {
    *(uint32_t *)simulation->object = bits_with(simulation, remains);
}

static const Bug *const bugs[] = {BUGS_OF_CELLS, NULL};

const Simulator set_simulator = {.object_size = sizeof(uint32_t),
                                 .progress_size = sizeof(uint32_t),
                                 .choose = choose,
                                 .step = step,
                                 .bugs = bugs,
                                 .act = act,
                                 .settle = settle};
