/* Short transactions over a few keys, which write distinct values. The bug is a stale read. */
#include "models/bugs.h"
#include "models/transaction/transaction.h"

#include <string.h>

enum { KEYS = 16, MOST_MICRO_OPS = 4 };

typedef struct {
    Value current[KEYS], previous[KEYS];
} SimulatedKeys;

typedef struct {
    bool writes;
    uint32_t key;
    Value value;
    Value at_snapshot, before_snapshot; /* the key's value then, and the one before it */
} SimulatedMicroOp;

/* A call's progress. */
typedef struct {
    SimulatedMicroOp ops[MOST_MICRO_OPS];
    uint32_t count;
} SimulatedTransaction;

static Value as_value(Values *values, const SimulatedTransaction *transaction) {
    Value ops[MOST_MICRO_OPS];
    for (uint32_t i = 0; i < transaction->count; i++) {
        const SimulatedMicroOp *op = &transaction->ops[i];
        const char *name = op->writes ? "write" : "read";
        Value items[] = {value_of_text(values, KIND_KEYWORD, name, strlen(name)), value_natural(op->key),
                         op->value};
        ops[i] = value_of_items(values, KIND_VECTOR, items, LENGTH(items));
    }
    return value_of_items(values, KIND_VECTOR, ops, transaction->count);
}

/* An odd stride never comes back to a key within one transaction. */
static void choose(Simulation *simulation, SimulatedCall *call) {
    SimulatedTransaction *transaction = call->progress;
    uint32_t first = random_below(simulation, KEYS), stride = random_below(simulation, KEYS) | 1;
    transaction->count = 1 + random_below(simulation, MOST_MICRO_OPS);
    for (uint32_t i = 0; i < transaction->count; i++) {
        bool writes = random_below(simulation, 2);
        transaction->ops[i] = (SimulatedMicroOp){.writes = writes,
                                                 .key = (first + i * stride) % KEYS,
                                                 .value = writes ? next_distinct(simulation) : VALUE_NIL};
    }
    call->input = as_value(simulation->values, transaction);
}

static void take_snapshot(const SimulatedKeys *keys, SimulatedTransaction *transaction) {
    for (SimulatedMicroOp *op = transaction->ops; op < transaction->ops + transaction->count; op++) {
        op->at_snapshot = keys->current[op->key];
        op->before_snapshot = keys->previous[op->key];
    }
}

/* Of two transactions that write one key, the first to commit wins. */
static void commit(Simulation *simulation, SimulatedCall *call) {
    SimulatedKeys *keys = simulation->object;
    SimulatedTransaction *transaction = call->progress;
    SimulatedMicroOp *end = transaction->ops + transaction->count;
    for (const SimulatedMicroOp *op = transaction->ops; op < end; op++)
        call->fails |= op->writes && keys->current[op->key] != op->at_snapshot;
    for (SimulatedMicroOp *op = transaction->ops; !call->fails && op < end; op++) {
        if (op->writes) {
            keys->previous[op->key] = keys->current[op->key];
            keys->current[op->key] = op->value;
        } else {
            bool is_stale = op->before_snapshot != VALUE_NIL && injects_bug(simulation, call);
            op->value = is_stale ? op->before_snapshot : op->at_snapshot;
        }
    }
    call->output = as_value(simulation->values, transaction);
}

static bool step_atomically(Simulation *simulation, SimulatedCall *call) {
    take_snapshot(simulation->object, call->progress);
    commit(simulation, call);
    return true;
}

static bool step_in_isolation(Simulation *simulation, SimulatedCall *call) {
    if (call->steps == 0) {
        take_snapshot(simulation->object, call->progress);
        return false;
    }
    commit(simulation, call);
    return true;
}

/* ---- Planted bugs ---- */

static SimulatedMicroOp marked(Simulation *simulation, bool writes, uint32_t key, Mark mark) {
    return (SimulatedMicroOp){.writes = writes, .key = key, .value = value_of_mark(simulation, mark)};
}

static SimulatedCall call_of(Simulation *simulation, SimulatedTransaction transaction) {
    Value output = as_value(simulation->values, &transaction);
    for (uint32_t i = 0; i < transaction.count; i++)
        if (!transaction.ops[i].writes)
            transaction.ops[i].value = VALUE_NIL;
    return planted_call(0, as_value(simulation->values, &transaction), output);
}

/* The shared scripts run on the first key. */
static void act(Simulation *simulation, Mark gives, Mark gets, SimulatedCall *call) {
    SimulatedTransaction transaction = {0};
    if (gets)
        transaction.ops[transaction.count++] = marked(simulation, false, 0, gets);
    if (gives)
        transaction.ops[transaction.count++] = marked(simulation, true, 0, gives);
    *call = call_of(simulation, transaction);
}

static void settle(Simulation *simulation, Mark remains) {
    ((SimulatedKeys *)simulation->object)->current[0] = value_of_mark(simulation, remains);
}

static void record_on_two_keys(Simulation *simulation, bool writes, Mark first, Mark second) {
    SimulatedTransaction transaction = {
        {marked(simulation, writes, 0, first), marked(simulation, writes, 1, second)}, 2};
    record_planted(simulation, call_of(simulation, transaction));
}

/* A read sees half of the second transaction, whose other half had replaced mark 1. */
static void plant_fractured_read(Simulation *simulation) {
    SimulatedKeys *keys = simulation->object;
    record_on_two_keys(simulation, true, MARK_1, MARK_1);
    record_on_two_keys(simulation, true, MARK_2, MARK_2);
    record_on_two_keys(simulation, false, MARK_2, MARK_1);
    keys->current[0] = keys->current[1] = value_of_mark(simulation, MARK_2);
}

static const Bug *const bugs[] = {BUGS_OF_CELLS, &bug_lost_update,
                                  &(const Bug){"fractured-read", .plant = plant_fractured_read}, NULL};

const Simulator multi_register_simulator = {.object_size = sizeof(SimulatedKeys),
                                            .progress_size = sizeof(SimulatedTransaction),
                                            .choose = choose,
                                            .step = step_atomically,
                                            .bugs = bugs,
                                            .act = act,
                                            .settle = settle};
const Simulator snapshot_isolation_simulator = {.object_size = sizeof(SimulatedKeys),
                                                .progress_size = sizeof(SimulatedTransaction),
                                                .choose = choose,
                                                .step = step_in_isolation,
                                                .bugs = bugs,
                                                .act = act,
                                                .settle = settle};
