#include "explain/order.h"

#include "explain/staging.h"

enum { MOST_STEPS = 2000, MOST_STATE_BYTES = 1 << 24 };

/* How many steps' states there is room for, going by the last one's. */
static size_t steps_to_describe(Inquiry *inquiry, const Task *task, Ordering *order) {
    size_t total = task->witness.count;
    if (total)
        inquiry->status = solver_describe(inquiry->solver, &inquiry->rules, task, total - 1, total,
                                          &order->states, inquiry->error);
    size_t room = 1 + MOST_STATE_BYTES / (order->states.length + 1);
    text_clear(&order->states);
    return MIN(total, MIN(room, (size_t)MOST_STEPS));
}

/* `staging` is what `excerpt` became, if the task is not the inquiry's own. Then the end is shown. */
static void take_steps(Inquiry *inquiry, const Task *task, const Excerpt *excerpt, const Staging *staging,
                       Ordering *order) {
    size_t total = task->witness.count, count = steps_to_describe(inquiry, task, order);
    size_t first = staging ? total - count : 0;
    if (count && inquiry->status == LINSWEEP_OK)
        inquiry->status = solver_describe(inquiry->solver, &inquiry->rules, task, first, first + count,
                                          &order->states, inquiry->error);
    if (inquiry->status != LINSWEEP_OK ||
        !inquiry_got(inquiry, !order->states.failed && ARRAY_RESERVE(order->steps, count)))
        return;
    const char *state = NULL;
    Time after = 0;
    for (size_t i = 0; i < first + count; i++) {
        WitnessStep step = task->witness.items[i];
        Locus place = staging ? excerpt->items[staging->parts.items[step.operation]].place
                              : (Locus){step.object, step.operation};
        after = MAX(after, inquiry_operation(inquiry, place)->call);
        if (i < first)
            continue;
        state = remark_after(&order->states, state);
        order->steps.items[order->steps.count++] = (OrderStep){place, after, state ? state : ""};
    }
    order->total = total;
    order->found = true;
}

void order_of_task(Inquiry *inquiry, const Task *task, Ordering *order) {
    take_steps(inquiry, task, NULL, NULL, order);
}

void order_before(Inquiry *inquiry, const Excerpt *prefix, Time time, Ordering *order) {
    Excerpt before = {0};
    Staging staging = {0};
    if (excerpt_until(inquiry, prefix, time - 1, &before) && before.count &&
        stage(inquiry, &before, &staging)) {
        Task task = staged_task(&staging);
        inquiry_rule(inquiry, &task, 1, 1, true);
        if (task.decision.verdict == LINSWEEP_VALID)
            take_steps(inquiry, &task, &before, &staging, order);
        task_free(&task);
    }
    staging_free(&staging);
    ARRAY_FREE(before);
}

void order_free(Ordering *order) {
    ARRAY_FREE(order->steps);
    text_free(&order->states);
}
