/* Most tasks are small, so the plain search first gets a millisecond or two for the whole. That is quicker
 * than shrinking, and does not rest on it. */
#include "explain/confirm.h"

#include "base/status.h"
#include "explain/anomaly/counterexample.h"
#include "explain/excerpt_task.h"
#include "explain/failure.h"
#include "explain/shrink/shrink.h"

#include <math.h>

/* The plain search's work, for the whole task and for its counterexample. */
enum { WORK_FOR_WHOLE = 1 << 20, WORK_FOR_COUNTEREXAMPLE = 1 << 29 };

/* Shrinking repeats the search, so it gets a few times as long as that took, and a second more. */
#define SHRINKING_SECONDS 1.0
#define SEARCHES_ALLOWED 4
#define SHRINKING_SHARE 0.5 /* of the timeout, at most */

static linsweep_verdict search(Rechecker *rechecker, const Task *task, uint64_t work, double deadline) {
    linsweep_verdict verdict = LINSWEEP_UNKNOWN;
    if (rechecker->status == LINSWEEP_OK)
        rechecker->status = solver_search_plainly(rechecker->solver, &rechecker->rules, task, work, deadline,
                                                  &verdict, rechecker->error);
    return verdict;
}

/* `guess` is the time at which the task was said to fail. */
static void find_counterexample(Rechecker *rechecker, Time guess, Excerpt *excerpt) {
    Anomaly anomaly = {0};
    bool is_minimal;
    if (find_anomaly_with_excerpt(rechecker, &anomaly, excerpt, &is_minimal)) {
        anomaly_free(&anomaly);
        return;
    }
    Failure failure;
    if (excerpt_whole(rechecker, excerpt) && keeps_real_time(rechecker->rules.condition) &&
        find_failure(rechecker, excerpt, guess, &failure))
        excerpt_until(rechecker, excerpt, failure.time, excerpt);
    if (excerpt->count && rechecker_can_go_on(rechecker))
        shrink(rechecker, excerpt);
}

static linsweep_verdict search_counterexample(Rechecker *rechecker, Time guess, double deadline) {
    Excerpt excerpt = {0};
    ExcerptTask converted = {0};
    find_counterexample(rechecker, guess, &excerpt);
    linsweep_verdict verdict = LINSWEEP_UNKNOWN;
    if (rechecker->status == LINSWEEP_OK && excerpt_task_make(rechecker, &excerpt, &converted)) {
        Task counterexample = as_task(&converted);
        verdict = excerpt.count ? search(rechecker, &counterexample, WORK_FOR_COUNTEREXAMPLE, deadline)
                                : LINSWEEP_VALID;
    }
    excerpt_task_free(&converted);
    ARRAY_FREE(excerpt);
    return verdict;
}

linsweep_status confirm_invalid(Rechecker *rechecker, double timeout, Task *task) {
    assert(task->decision.verdict == LINSWEEP_INVALID);
    rechecker->graph = task->graph;
    double allowed = timeout > 0 ? timeout : INFINITY, deadline = clock_seconds() + allowed;
    linsweep_verdict verdict = search(rechecker, task, WORK_FOR_WHOLE, deadline);
    rechecker_allow(rechecker, MIN(SHRINKING_SECONDS + SEARCHES_ALLOWED * task->seconds,
                                   SHRINKING_SHARE * (deadline - clock_seconds())));
    if (verdict == LINSWEEP_UNKNOWN && rechecker->status == LINSWEEP_OK)
        verdict = search_counterexample(rechecker, task->decision.time, deadline);
    task->confirmation = verdict == LINSWEEP_INVALID ? CONFIRMED : TOO_LARGE_TO_CONFIRM;
    if (verdict == LINSWEEP_VALID)
        return FAIL(
            rechecker->error, LINSWEEP_INTERNAL_ERROR,
            "%s was found invalid, but a plain search finds an order for it or for its counterexample. "
            "This is a defect in linsweep or in the model",
            rechecker->history->name);
    return rechecker->status == LINSWEEP_NO_MEMORY ? LINSWEEP_OK : rechecker->status;
}
