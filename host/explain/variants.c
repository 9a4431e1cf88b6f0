#include "explain/variants.h"

#include "explain/task_list.h"

enum { TASKS_AT_ONCE = 32 };
#define VARIANTS_SHARE 0.3 /* of the time that is left, for each */
#define STARVED_SLOWDOWN 1.2

static linsweep_verdict worse(linsweep_verdict a, linsweep_verdict b) {
    static const int ranks[] = {
        [LINSWEEP_VALID] = 0, [LINSWEEP_UNKNOWN] = 1, [LINSWEEP_INVALID] = 2, [LINSWEEP_ERROR] = 3};
    return ranks[a] > ranks[b] ? a : b;
}

/* The tasks first share the time for one, since most need almost none. */
static linsweep_verdict solve_group(Rechecker *rechecker, const Rules *rules, Task *tasks, size_t count) {
    Rechecker variant = *rechecker;
    variant.rules = *rules;
    double began = clock_seconds(), worked = clock_read(CLOCK_THREAD_CPUTIME_ID);
    rechecker_solve(&variant, tasks, count, VARIANTS_SHARE / (double)count, false);
    /* A few milliseconds can all go in waiting for a core, and a hint should not depend on the machine's
     * load. */
    double slowdown = (clock_seconds() - began) / MAX(clock_read(CLOCK_THREAD_CPUTIME_ID) - worked, 1e-6);
    bool was_starved = variant.longest_check > 0 && slowdown > STARVED_SLOWDOWN;
    variant.longest_check *= was_starved ? 2 * slowdown : 1;
    linsweep_verdict verdict = LINSWEEP_VALID;
    for (Task *task = tasks; task < tasks + count; task++) {
        if ((count > 1 || was_starved) && verdict == LINSWEEP_VALID &&
            task->decision.verdict == LINSWEEP_UNKNOWN) {
            task_free(task);
            *task = (Task){.objects = task->objects, .object_count = task->object_count};
            rechecker_solve(&variant, task, 1, VARIANTS_SHARE, false);
        }
        verdict = worse(verdict, task->decision.verdict);
        task_free(task);
    }
    if (variant.status == LINSWEEP_CANCELLED)
        rechecker->status = variant.status;
    return verdict;
}

linsweep_verdict task_verdict_under(Rechecker *rechecker, const Rules *rules) {
    Task task = {.objects = rechecker->objects, .object_count = rechecker->object_count};
    return solve_group(rechecker, rules, &task, 1);
}

linsweep_verdict history_verdict_under(Rechecker *rechecker, const Rules *rules, const History *history,
                                       Value key, bool finds_errors) {
    if (!rechecker_can_go_on(rechecker) || task_list_bytes(history) >= rechecker_room(rechecker))
        return LINSWEEP_UNKNOWN;
    TaskList list = {0};
    linsweep_status status = task_list_make(rules, history, &list);
    linsweep_verdict verdict = status == LINSWEEP_OK          ? LINSWEEP_VALID
                               : status == LINSWEEP_BAD_INPUT ? LINSWEEP_ERROR
                                                              : LINSWEEP_UNKNOWN;
    for (size_t next = 0; next < list.task_count && (verdict == LINSWEEP_VALID || finds_errors);) {
        Task tasks[TASKS_AT_ONCE];
        size_t count = 0;
        for (; next < list.task_count && count < TASKS_AT_ONCE; next++)
            if (key == VALUE_ABSENT || list.objects.items[next].key == key)
                tasks[count++] = task_at(&list, next);
        if (count)
            verdict = worse(verdict, solve_group(rechecker, rules, tasks, count));
    }
    task_list_free(&list);
    return verdict;
}
