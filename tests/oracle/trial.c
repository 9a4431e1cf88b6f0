#include "trial.h"

#include <stdlib.h>

const char *const model_names[OF_COUNT] = {
    "register",         "cas-register",      "mutex", "counter",        "kv", "set", "fifo-queue",
    "unordered-queue",  "priority-queue",    "stack", "multi-register", "wr", "wrr", "exchanger",
    "concurrent-queue", "snapshot-isolation"};
const char *const condition_names[UNDER_COUNT] = {"linearizable", "substep",    "interval",    "set",
                                                  "quiescent",    "sequential", "serializable"};

bool allows(Of model, Under condition) {
    if (!has_substeps(model) || model == OF_EXCHANGER)
        return true;
    return condition == UNDER_INTERVAL ? model == OF_WR || model == OF_WRR : condition != UNDER_SET;
}

void *allocate_zeroed(int count, size_t size) {
    void *memory = calloc((size_t)count + 1, size);
    if (!memory)
        abort();
    return memory;
}

static int by_call(const void *a, const void *b) { return ((const Op *)a)->call - ((const Op *)b)->call; }
static int by_time(const void *a, const void *b) { return **(int *const *)a - **(int *const *)b; }

Trial trial_of(Rules rules, bool keyed, const Op *ops, int count) {
    Trial trial = {rules, keyed, allocate_zeroed(count, sizeof *ops), count};
    for (int i = 0; i < count; i++)
        trial.ops[i] = ops[i];
    qsort(trial.ops, (size_t)count, sizeof *ops, by_call);
    int **times = allocate_zeroed(2 * count, sizeof *times);
    int events = 0;
    for (Op *op = trial.ops; op < trial.ops + count; op++) {
        times[events++] = &op->call;
        if (op->end != NEVER)
            times[events++] = &op->end;
    }
    qsort(times, (size_t)events, sizeof *times, by_time);
    for (int i = 0; i < events; i++)
        *times[i] = i;
    free(times);
    return trial;
}

void trial_free(Trial *trial) {
    free(trial->ops);
    *trial = (Trial){0};
}

TrialEvent *trial_events(const Trial *trial) {
    TrialEvent *events = allocate_zeroed(2 * trial->count, sizeof *events);
    for (const Op *op = trial->ops; op < trial->ops + trial->count; op++) {
        events[op->call] = (TrialEvent){op, false};
        if (op->end != NEVER)
            events[op->end] = (TrialEvent){op, true};
    }
    return events;
}
