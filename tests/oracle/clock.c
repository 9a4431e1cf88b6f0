/* Test cases whose times tie. */
#include "generator.h"

#include <stdlib.h>

/* The process's next operation, or NULL. */
static const Op *next_of_process(const TestCase *test, const Op *op) {
    for (const Op *next = op + 1; next < test->ops + test->count; next++)
        if (next->process == op->process)
            return next;
    return NULL;
}

static void shuffle(TestCase *test, Random *random) {
    for (int i = test->count; i > 1; i--) {
        Op *other = &test->ops[random_below(random, i)], last = test->ops[i - 1];
        test->ops[i - 1] = *other;
        *other = last;
    }
}

TestCase make_clocked(const TestCase *test, Random *random) {
    int *clock = allocate_zeroed(2 * test->count, sizeof *clock); /* by position */
    int events_per_tick = 1 + random_below(random, 6);
    for (int i = 1; i < 2 * test->count; i++)
        clock[i] = clock[i - 1] + (random_below(random, events_per_tick) == 0);
    bool is_back_to_back = random_below(random, 2), overlaps = random_below(random, 8) == 0;
    TestCase clocked = case_like(test, test->ops, test->count);
    clocked.is_clocked = true;
    for (int i = 0; i < test->count; i++) {
        const Op *op = &test->ops[i], *next = next_of_process(test, op);
        Op *interval = &clocked.ops[i];
        interval->call = clock[op->call];
        if (op->end == NEVER)
            continue;
        interval->end = clock[is_back_to_back && next ? next->call : op->end];
        if (overlaps && interval->end > interval->call)
            interval->end += random_below(random, 3);
    }
    free(clock);
    shuffle(&clocked, random);
    return clocked;
}

TestCase make_coarse(const TestCase *test, int events_per_tick) {
    TestCase coarse = case_like(test, test->ops, test->count);
    coarse.is_clocked = true;
    for (Op *op = coarse.ops; op < coarse.ops + coarse.count; op++) {
        op->call /= events_per_tick;
        op->end = op->end == NEVER ? NEVER : op->end / events_per_tick;
    }
    return coarse;
}
