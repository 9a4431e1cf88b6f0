/* Short transactions that append distinct values, as in Elle's workload: a few keys are in use at a time, and
 * one whose list is full gives way to a new one. The bug is a read that lacks its last element. */
#include "models/bugs.h"
#include "models/list_append/list_append.h"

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

static Value micro_op(Values *values, bool appends, Value key, Value value) {
    const char *name = appends ? "append" : "r";
    Value items[] = {value_of_text(values, KIND_KEYWORD, name, strlen(name)), key, value};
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
        ops[i] = micro_op(simulation->values, appends, value_natural(transaction->keys[i]),
                          transaction->elements[i]);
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
        ops[i] = micro_op(values, transaction->elements[i] != VALUE_NIL, value_natural(list->key), value);
    }
    call->output = value_of_items(values, KIND_VECTOR, ops, transaction->count);
    return true;
}

/* ---- Planted bugs ---- */

/* Marks are appended to keys of their own, which are also marks, so the object need not hold them. */
typedef struct {
    Value asked[2], done[2];
    uint32_t count;
} PlantedTransaction;

static void add_append(Simulation *simulation, PlantedTransaction *transaction, Mark key, Mark element) {
    Value op = micro_op(simulation->values, true, value_of_mark(simulation, key),
                        value_of_mark(simulation, element));
    transaction->asked[transaction->count] = op;
    transaction->done[transaction->count++] = op;
}

/* The list has these two elements, less any that is NO_MARK. */
static void add_read(Simulation *simulation, PlantedTransaction *transaction, Mark key, Mark first,
                     Mark second) {
    Values *values = simulation->values;
    Value elements[] = {value_of_mark(simulation, first), value_of_mark(simulation, second)};
    Value list = value_of_items(values, KIND_VECTOR, elements, second ? 2 : first ? 1 : 0);
    transaction->asked[transaction->count] =
        micro_op(values, false, value_of_mark(simulation, key), VALUE_NIL);
    transaction->done[transaction->count++] = micro_op(values, false, value_of_mark(simulation, key), list);
}

static SimulatedCall call_of(Simulation *simulation, const PlantedTransaction *transaction) {
    return planted_call(
        0, value_of_items(simulation->values, KIND_VECTOR, transaction->asked, transaction->count),
        value_of_items(simulation->values, KIND_VECTOR, transaction->done, transaction->count));
}

static void act(Simulation *simulation, Mark gives, Mark gets, SimulatedCall *call) {
    PlantedTransaction transaction = {0};
    if (gets)
        add_read(simulation, &transaction, MARK_1, MARK_1, gets == MARK_2 ? MARK_2 : NO_MARK);
    if (gives)
        add_append(simulation, &transaction, MARK_1, gives);
    *call = call_of(simulation, &transaction);
}

/* The list can only be the marks up to `appended`, each once and in order. */
static void append_and_misread(Simulation *simulation, Mark appended, Mark first, Mark second) {
    for (Mark mark = MARK_1; mark <= appended; mark++) {
        PlantedTransaction append = {0};
        add_append(simulation, &append, MARK_1, mark);
        record_planted(simulation, call_of(simulation, &append));
    }
    PlantedTransaction read = {0};
    add_read(simulation, &read, MARK_1, first, second);
    record_planted(simulation, call_of(simulation, &read));
}

static void plant_duplicate(Simulation *simulation) {
    append_and_misread(simulation, MARK_1, MARK_1, MARK_1);
}
static void plant_reordered(Simulation *simulation) {
    append_and_misread(simulation, MARK_2, MARK_2, MARK_1);
}

/* A read sees one of a transaction's two appends. */
static void plant_fractured_read(Simulation *simulation) {
    PlantedTransaction append = {0}, read = {0};
    add_append(simulation, &append, MARK_1, MARK_1);
    add_append(simulation, &append, MARK_2, MARK_1);
    add_read(simulation, &read, MARK_1, MARK_1, NO_MARK);
    add_read(simulation, &read, MARK_2, NO_MARK, NO_MARK);
    record_planted(simulation, call_of(simulation, &append));
    record_planted(simulation, call_of(simulation, &read));
}

static const Bug *const bugs[] = {BUGS_OF_CELLS,
                                  &bug_lost_update,
                                  &(const Bug){"fractured-read", .plant = plant_fractured_read},
                                  &(const Bug){"duplicate", .plant = plant_duplicate},
                                  &(const Bug){"reordered", .plant = plant_reordered},
                                  NULL};

const Simulator list_append_simulator = {.object_size = sizeof(SimulatedLists),
                                         .progress_size = sizeof(SimulatedAppends),
                                         .choose = choose,
                                         .step = step,
                                         .bugs = bugs,
                                         .act = act};
