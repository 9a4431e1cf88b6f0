/* A task that is valid with its reads of nil taken exactly is valid without them, and needs no warning. Most
 * are. So small tasks are solved that way first, and only those that fail are solved again. A large task may
 * be hard, so its verdict comes first, and the warning gets a little time afterwards. */
#include "solve/nil_reads.h"

#include "base/status.h"
#include "solve/methods.h"

enum { MOST_SMALL_OPERATIONS = 512 };
static const double FIRST_TRY_SECONDS = 0.05, SECOND_OPINION_SECONDS = 1;

typedef struct {
    Solver *solver;
    const Rules *given;
    Rules exact;
    Task *tasks;
    size_t count;
    linsweep_error *error;
    ARRAY(Task) again; /* fresh copies of some of the tasks, in order; it has room for all */
} Weighing;

static void add_again(Weighing *weighing, const Task *task, double seconds) {
    weighing->again.items[weighing->again.count++] = (Task){.objects = task->objects,
                                                            .object_count = task->object_count,
                                                            .skips_columns = task->skips_columns,
                                                            .seconds = seconds};
}

static bool are_small(const Task *tasks, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (tasks[i].object_count != 1 || tasks[i].objects->count > MOST_SMALL_OPERATIONS)
            return false;
    return count > 1;
}

static bool needs_another_try(const Task *task) {
    linsweep_verdict verdict = task->decision.verdict;
    return verdict == LINSWEEP_UNKNOWN || (verdict == LINSWEEP_INVALID && task->depends_on_nil_read);
}

/* `is_refuted` says of each task whether it is known to fail when read exactly. */
static linsweep_status solve_exactly_first(Weighing *weighing, Request request, bool *is_refuted) {
    Task *tasks = weighing->tasks;
    Request first = request;
    first.timeout = MIN(share_of_timeout(request, 0.5), FIRST_TRY_SECONDS);
    linsweep_status status =
        solve_tasks(weighing->solver, &weighing->exact, tasks, weighing->count, first, weighing->error);
    for (size_t i = 0; i < weighing->count && status == LINSWEEP_OK; i++) {
        is_refuted[i] = tasks[i].decision.verdict == LINSWEEP_INVALID;
        if (needs_another_try(&tasks[i]))
            add_again(weighing, &tasks[i], tasks[i].seconds);
        else
            tasks[i].depends_on_nil_read = false;
    }
    if (status == LINSWEEP_OK && weighing->again.count)
        status = solve_tasks(weighing->solver, weighing->given, weighing->again.items, weighing->again.count,
                             request, weighing->error);
    for (size_t i = 0, next = 0; next < weighing->again.count; i++)
        if (needs_another_try(&tasks[i]))
            tasks[i] = weighing->again.items[next++];
    return status;
}

static linsweep_status ask_second_opinion(Weighing *weighing, const bool *is_refuted) {
    Task *tasks = weighing->tasks;
    weighing->again.count = 0;
    for (size_t i = 0; i < weighing->count; i++) {
        tasks[i].depends_on_nil_read &= tasks[i].decision.verdict == LINSWEEP_VALID;
        if (tasks[i].depends_on_nil_read && !is_refuted[i])
            add_again(weighing, &tasks[i], 0);
    }
    if (!weighing->again.count)
        return LINSWEEP_OK;
    double timeout = weighing->solver->session.options->timeout;
    Request request = {.timeout =
                           timeout > 0 ? MIN(timeout / 2, SECOND_OPINION_SECONDS) : SECOND_OPINION_SECONDS};
    linsweep_status status = solve_tasks(weighing->solver, &weighing->exact, weighing->again.items,
                                         weighing->again.count, request, weighing->error);
    for (size_t i = 0, next = 0; next < weighing->again.count; i++)
        if (tasks[i].depends_on_nil_read && !is_refuted[i]) {
            tasks[i].depends_on_nil_read = weighing->again.items[next].decision.verdict == LINSWEEP_INVALID;
            task_free(&weighing->again.items[next++]);
        }
    return status;
}

linsweep_status solve_and_weigh_nil_reads(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                                          Request request, linsweep_error *error) {
    if (rules->exact_nil_reads || !rules->model->excuses_nil_reads) {
        linsweep_status status = solve_tasks(solver, rules, tasks, count, request, error);
        for (size_t i = 0; i < count; i++)
            tasks[i].depends_on_nil_read = false;
        return status;
    }
    Weighing weighing = {solver, rules, *rules, tasks, count, error, {0}};
    weighing.exact.exact_nil_reads = true;
    bool *is_refuted = calloc(count, sizeof *is_refuted);
    linsweep_status status =
        is_refuted && ARRAY_RESERVE(weighing.again, count) ? LINSWEEP_OK : FAIL_NO_MEMORY(error);
    if (status == LINSWEEP_OK)
        status = !request.witness && keeps_real_time(rules->condition) && are_small(tasks, count)
                     ? solve_exactly_first(&weighing, request, is_refuted)
                     : solve_tasks(solver, rules, tasks, count, request, error);
    if (status == LINSWEEP_OK)
        status = ask_second_opinion(&weighing, is_refuted);
    ARRAY_FREE(weighing.again);
    free(is_refuted);
    return status;
}
