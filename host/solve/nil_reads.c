/* A task that is valid with its reads of nil taken exactly is valid without them, and needs no warning. Most
 * are. So small tasks are solved that way first, and only those that fail are solved again. A large task may
 * be hard, so its verdict comes first, and the warning gets a little time afterwards. */
#include "solve/nil_reads.h"

#include "base/status.h"
#include "solve/methods.h"

#include <assert.h>

enum { MOST_SMALL_OPERATIONS = 512 };
static const double FIRST_TRY_SECONDS = 0.05, CONFIRMATION_SECONDS = 1;

typedef struct {
    Solver *solver;
    const Rules *given;
    Rules exact; /* the same, with --nil-reads exact */
    Task *tasks;
    size_t count;
    linsweep_error *error;
    ARRAY(Task) retries; /* fresh copies of the tasks to solve again, in order; reserved for all of them */
} NilReadCheck;

static void add_retry(NilReadCheck *check, const Task *task, double seconds) {
    assert(check->retries.count < check->count);
    check->retries.items[check->retries.count++] = (Task){.objects = task->objects,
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

/* Decides the tasks, and sets `is_refuted` for those that are known to fail when read exactly. */
static linsweep_status solve_exactly_first(NilReadCheck *check, Request request, bool *is_refuted) {
    Task *tasks = check->tasks;
    Request first = request;
    first.is_provisional = true;
    first.timeout = MIN(fraction_of_timeout(request, 0.5), FIRST_TRY_SECONDS);
    linsweep_status status =
        solve_tasks(check->solver, &check->exact, tasks, check->count, first, check->error);
    for (size_t i = 0; i < check->count && status == LINSWEEP_OK; i++) {
        is_refuted[i] = tasks[i].decision.verdict == LINSWEEP_INVALID;
        if (needs_another_try(&tasks[i]))
            add_retry(check, &tasks[i], tasks[i].seconds);
        else
            tasks[i].depends_on_nil_read = false;
    }
    if (status == LINSWEEP_OK && check->retries.count)
        status = solve_tasks(check->solver, check->given, check->retries.items, check->retries.count, request,
                             check->error);
    for (size_t i = 0, next = 0; next < check->retries.count; i++)
        if (needs_another_try(&tasks[i]))
            tasks[i] = check->retries.items[next++];
    return status;
}

/* Leaves `depends_on_nil_read` set only in the valid tasks that are shown to fail when read exactly. */
static linsweep_status confirm_warnings(NilReadCheck *check, const bool *is_refuted) {
    Task *tasks = check->tasks;
    check->retries.count = 0;
    for (size_t i = 0; i < check->count; i++) {
        tasks[i].depends_on_nil_read &= tasks[i].decision.verdict == LINSWEEP_VALID;
        if (tasks[i].depends_on_nil_read && !is_refuted[i])
            add_retry(check, &tasks[i], 0);
    }
    if (!check->retries.count)
        return LINSWEEP_OK;
    double timeout = check->solver->session.options->timeout;
    Request request = {.timeout =
                           timeout > 0 ? MIN(timeout / 2, CONFIRMATION_SECONDS) : CONFIRMATION_SECONDS};
    linsweep_status status = solve_tasks(check->solver, &check->exact, check->retries.items,
                                         check->retries.count, request, check->error);
    for (size_t i = 0, next = 0; next < check->retries.count; i++)
        if (tasks[i].depends_on_nil_read && !is_refuted[i]) {
            tasks[i].depends_on_nil_read = check->retries.items[next].decision.verdict == LINSWEEP_INVALID;
            task_free(&check->retries.items[next++]);
        }
    return status;
}

linsweep_status solve_with_nil_read_warnings(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                                             Request request, linsweep_error *error) {
    if (rules->exact_nil_reads || !rules->model->excuses_nil_reads) {
        linsweep_status status = solve_tasks(solver, rules, tasks, count, request, error);
        for (size_t i = 0; i < count; i++)
            tasks[i].depends_on_nil_read = false;
        return status;
    }
    NilReadCheck check = {solver, rules, *rules, tasks, count, error, {0}};
    check.exact.exact_nil_reads = true;
    bool *is_refuted = calloc(count, sizeof *is_refuted);
    linsweep_status status =
        is_refuted && ARRAY_RESERVE(check.retries, count) ? LINSWEEP_OK : FAIL_NO_MEMORY(error);
    if (status == LINSWEEP_OK)
        status = !request.witness && keeps_real_time(rules->condition) && are_small(tasks, count)
                     ? solve_exactly_first(&check, request, is_refuted)
                     : solve_tasks(solver, rules, tasks, count, request, error);
    if (status == LINSWEEP_OK)
        status = confirm_warnings(&check, is_refuted);
    ARRAY_FREE(check.retries);
    free(is_refuted);
    return status;
}
