#include "explain/order.h"

#include "explain/excerpt_task.h"

enum { MOST_STEPS = 2000 };

/* If the task was converted from an excerpt, this takes its last steps, and otherwise its first. */
static void take_steps(Rechecker *rechecker, const Task *task, const Excerpt *excerpt,
                       const ExcerptTask *converted, ShownOrder *order) {
    size_t total = task->witness.count, count = MIN(total, (size_t)MOST_STEPS);
    size_t first = converted ? total - count : 0;
    if (count && rechecker->status == LINSWEEP_OK)
        rechecker->status = solver_describe(rechecker->solver, &rechecker->rules, task, first, first + count,
                                            &order->states, rechecker->error);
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
