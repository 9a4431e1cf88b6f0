#include "case.h"

#include <stdlib.h>

const char *const model_names[MODEL_COUNT] = {"register",
                                              "cas-register",
                                              "mutex",
                                              "counter",
                                              "kv",
                                              "set",
                                              "fifo-queue",
                                              "unordered-queue",
                                              "priority-queue",
                                              "stack",
                                              "multi-register",
                                              "list-append",
                                              "wr",
                                              "wrr",
                                              "exchanger",
                                              "concurrent-queue",
                                              "snapshot-isolation"};
const char *const condition_names[UNDER_COUNT] = {"linearizable", "substep",    "interval",    "set",
                                                  "quiescent",    "sequential", "serializable"};

bool allows(ModelId model, ConditionId condition) {
    if (!has_substeps(model) || model == MODEL_EXCHANGER)
        return true;
    return condition == UNDER_INTERVAL ? model == MODEL_WR || model == MODEL_WRR : condition != UNDER_SET;
}

bool takes_initial(ModelId model) {
    return model != MODEL_MUTEX && model != MODEL_EXCHANGER && model != MODEL_CONCURRENT_QUEUE;
}

bool is_alias_of_linearizable(Rules rules) {
    return !has_substeps(rules.model) && rules.condition != UNDER_LINEARIZABLE &&
           keeps_real_time(rules.condition);
}

Rules with_initial(Rules rules) {
    rules.has_initial = true;
    rules.initial = rules.model == MODEL_KV ? EMPTY_STRING + 1 : 1;
    return rules;
}

void *allocate_zeroed(int count, size_t size) {
    void *memory = calloc((size_t)count + 1, size);
    if (!memory)
        abort();
    return memory;
}

static int by_call(const void *a, const void *b) { return ((const Op *)a)->call - ((const Op *)b)->call; }
static int by_time(const void *a, const void *b) { return **(int *const *)a - **(int *const *)b; }

TestCase case_of(Rules rules, bool keyed, const Op *ops, int count) {
    TestCase test = {rules, keyed, allocate_zeroed(count, sizeof *ops), count, false};
    for (int i = 0; i < count; i++)
        test.ops[i] = ops[i];
    qsort(test.ops, (size_t)count, sizeof *ops, by_call);
    int **times = allocate_zeroed(2 * count, sizeof *times);
    int events = 0;
    for (Op *op = test.ops; op < test.ops + count; op++) {
        times[events++] = &op->call;
        if (op->end != NEVER)
            times[events++] = &op->end;
    }
    qsort(times, (size_t)events, sizeof *times, by_time);
    for (int i = 0; i < events; i++)
        *times[i] = i;
    free(times);
    return test;
}

TestCase case_like(const TestCase *test, const Op *ops, int count) {
    if (!test->is_clocked)
        return case_of(test->rules, test->keyed, ops, count);
    TestCase copy = {test->rules, test->keyed, allocate_zeroed(count, sizeof *ops), count, true};
    for (int i = 0; i < count; i++)
        copy.ops[i] = ops[i];
    return copy;
}

void case_free(TestCase *test) {
    free(test->ops);
    *test = (TestCase){0};
}

CaseEvent *case_events(const TestCase *test) {
    CaseEvent *events = allocate_zeroed(2 * test->count, sizeof *events);
    for (const Op *op = test->ops; op < test->ops + test->count; op++) {
        events[op->call] = (CaseEvent){op, false};
        if (op->end != NEVER)
            events[op->end] = (CaseEvent){op, true};
    }
    return events;
}
