#include "explain/order.h"

#include "explain/excerpt_task.h"

enum { FEW_STEPS = 2000, MOST_STEPS = 200000, MOST_STATE_BYTES = 4 << 20 };
enum {
    BYTES_PER_STEP = 512,
    COPIES_OF_A_STATE = 16
}; /* in all that is made of them, and with room to spare */
#define MOST_SECONDS 0.5

static void describe(Rechecker *rechecker, const Task *task, bool from_end, size_t count, ShownOrder *order) {
    size_t first = from_end ? task->witness.count - count : 0;
    text_clear(&order->states);
    if (count && rechecker->status == LINSWEEP_OK)
        rechecker->status = solver_describe(rechecker->solver, &rechecker->rules, task, first, first + count,
                                            &order->states, rechecker->error);
}

/* Each state costs a launch on a device, or a call to the user's model. So this describes a few, and then
 * again as many as there seems to be time and memory for. Returns how many it has described. */
static size_t describe_affordable(Rechecker *rechecker, const Task *task, bool from_end, ShownOrder *order) {
    size_t total = MIN(task->witness.count, (size_t)MOST_STEPS), count = MIN(total, (size_t)FEW_STEPS);
    double start = clock_seconds(), deadline = MIN(start + MOST_SECONDS, rechecker->deadline);
    for (;;) {
        describe(rechecker, task, from_end, count, order);
        double now = clock_seconds();
        if (count == total || now >= deadline || rechecker->status != LINSWEEP_OK)
            return count;
        size_t state_bytes = order->states.length / count + 1;
        uint64_t next = MIN(MIN(total, MOST_STATE_BYTES / state_bytes),
                            rechecker_room(rechecker) / (BYTES_PER_STEP + COPIES_OF_A_STATE * state_bytes));
        if ((double)next * (now - start) > (double)count * (deadline - now))
            next = (uint64_t)((double)count * (deadline - now) / (now - start));
        if (next < total && next < 2 * count)
            return count;
        count = next;
        start = now;
    }
}

/* If the task was converted from an excerpt, this takes its last steps, and otherwise its first. */
static void take_steps(Rechecker *rechecker, const Task *task, const Excerpt *excerpt,
                       const ExcerptTask *converted, ShownOrder *order) {
    size_t total = task->witness.count, count = describe_affordable(rechecker, task, converted, order);
    size_t first = converted ? total - count : 0;
    if (rechecker->status != LINSWEEP_OK ||
        !rechecker_require(rechecker, !order->states.failed && ARRAY_RESERVE(order->steps, count)))
        return;
    const char *state = NULL;
    Time after = 0;
    for (size_t i = 0; i < first + count; i++) {
        WitnessStep step = task->witness.items[i];
        OperationId id = converted ? excerpt->items[converted->entries.items[step.operation]].id
                                   : (OperationId){step.object, step.operation};
        after = MAX(after, rechecker_operation(rechecker, id)->call);
        if (i < first)
            continue;
        state = strings_after(&order->states, state);
        order->steps.items[order->steps.count++] = (ShownStep){id, after, state ? state : ""};
    }
    order->total = total;
    order->found = true;
}

void order_of_task(Rechecker *rechecker, const Task *task, ShownOrder *order) {
    take_steps(rechecker, task, NULL, NULL, order);
}

void order_before(Rechecker *rechecker, Time time, ShownOrder *order) {
    Excerpt before = {0};
    ExcerptTask converted = {0};
    if (excerpt_whole(rechecker, &before) && excerpt_until(rechecker, &before, time - 1, &before) &&
        before.count && excerpt_task_make(rechecker, &before, &converted)) {
        Task task = as_task(&converted);
        rechecker_solve(rechecker, &task, 1, 1, true);
        if (task.decision.verdict == LINSWEEP_VALID)
            take_steps(rechecker, &task, &before, &converted, order);
        task_free(&task);
    }
    excerpt_task_free(&converted);
    ARRAY_FREE(before);
}

void order_free(ShownOrder *order) {
    ARRAY_FREE(order->steps);
    text_free(&order->states);
}
