/* Short transactions that append distinct values, as in Elle's workload: a few keys are in use at a time, and
 * one whose list is full gives way to a new one. The bug is a read that lacks its last element. */
#include "models/list_append/list_append.h"
#include "models/simulation.h"

#include <string.h>

enum { ACTIVE_KEYS = 8, MOST_APPENDS = 32, MOST_MICRO_OPS = 4 };
/* A key's list is kept for so many generations. A transaction that is slower than that fails. */
enum { KEPT_GENERATIONS = 16 };

typedef struct {
    uint32_t key, length;
    Value elements[MOST_APPENDS];
} SimulatedList;

/* The keys i, i + ACTIVE_KEYS and so on are generations, which take each other's place. */
typedef struct {
    uint32_t generation[ACTIVE_KEYS], appends[ACTIVE_KEYS]; /* those that have been invoked on it */
    SimulatedList lists[ACTIVE_KEYS * KEPT_GENERATIONS];    /* by key, modulo their number */
} SimulatedLists;

/* A call's progress. */
typedef struct {
    uint32_t count, keys[MOST_MICRO_OPS];
    Value elements[MOST_MICRO_OPS]; /* nil for a read */
} SimulatedAppends;

static Value micro_op(Values *values, bool appends, uint32_t key, Value value) {
    const char *name = appends ? "append" : "r";
    Value items[] = {value_of_text(values, KIND_KEYWORD, name, strlen(name)), value_natural(key), value};
    return value_of_items(values, KIND_VECTOR, items, LENGTH(items));
}

static void choose(Simulation *simulation, SimulatedCall *call) {
    SimulatedLists *object = simulation->object;
    SimulatedAppends *transaction = call->progress;
    Value ops[MOST_MICRO_OPS];
    transaction->count = 1 + random_below(simulation, MOST_MICRO_OPS);
    for (uint32_t i = 0; i < transaction->count; i++) {
        uint32_t active = random_below(simulation, ACTIVE_KEYS);
        bool appends = random_below(simulation, 2);
        if (appends && object->appends[active] == MOST_APPENDS) {
            object->generation[active]++;
            object->appends[active] = 0;
        }
        transaction->keys[i] = object->generation[active] * ACTIVE_KEYS + active;
        transaction->elements[i] = appends ? value_natural(++object->appends[active]) : VALUE_NIL;
        ops[i] = micro_op(simulation->values, appends, transaction->keys[i], transaction->elements[i]);
    }
    call->input = value_of_items(simulation->values, KIND_VECTOR, ops, transaction->count);
}

static SimulatedList *list_of(SimulatedLists *object, uint32_t key) {
    return &object->lists[key % LENGTH(object->lists)];
}

static bool step(Simulation *simulation, SimulatedCall *call) {
    const SimulatedAppends *transaction = call->progress;
    Values *values = simulation->values;
    for (uint32_t i = 0; i < transaction->count; i++)
        call->fails |= list_of(simulation->object, transaction->keys[i])->key > transaction->keys[i];
    if (call->fails)
        return true;
    Value ops[MOST_MICRO_OPS];
    for (uint32_t i = 0; i < transaction->count; i++) {
        SimulatedList *list = list_of(simulation->object, transaction->keys[i]);
        if (list->key != transaction->keys[i])
            *list = (SimulatedList){.key = transaction->keys[i]};
        Value value = transaction->elements[i];
        if (value != VALUE_NIL) {
            list->elements[list->length++] = value;
        } else if (list->length) {
            uint32_t length = list->length - injects_bug(simulation, call);
            value = value_of_items(values, KIND_VECTOR, list->elements, length);
        }
        ops[i] = micro_op(values, transaction->elements[i] != VALUE_NIL, list->key, value);
    }
    call->output = value_of_items(values, KIND_VECTOR, ops, transaction->count);
    return true;
}

const Simulator list_append_simulator = {.object_size = sizeof(SimulatedLists),
                                         .progress_size = sizeof(SimulatedAppends),
                                         .choose = choose,
                                         .step = step};
