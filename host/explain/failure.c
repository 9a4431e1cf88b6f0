/* A prefix of a valid history is valid, so the first failure can be found by galloping from a guess, and then
 * bisecting. The search's own guess is usually right, which takes two checks. */
#include "explain/failure.h"

#include "base/status.h"
#include "explain/excerpt_task.h"

#define PROBES_SHARE 0.4 /* of the time that is left, for each */

typedef ARRAY(Failure) Completions;

static int by_time(const void *a, const void *b) {
    Time first = ((const Failure *)a)->time, second = ((const Failure *)b)->time;
    return (first > second) - (first < second);
}

static bool list_completions(Rechecker *rechecker, const Excerpt *excerpt, Completions *completions) {
    for (size_t i = 0; i < excerpt->count; i++) {
        const ExcerptEntry *entry = &excerpt->items[i];
        if (!is_crashed(entry) &&
            !ARRAY_PUSH(*completions, (Failure){entry->id, entry->operation.completion, false}))
            return rechecker_require(rechecker, false);
    }
    if (!completions->count) {
        rechecker->status =
            FAIL(rechecker->error, LINSWEEP_INTERNAL_ERROR, "an invalid history has no completion");
        return false;
    }
    qsort(completions->items, completions->count, sizeof(Failure), by_time);
    return true;
}

/* A prefix is named by its number of completions. Prefix `high` is invalid, and prefix `low` is not known to
 * be. */
static Failure bisect(Rechecker *rechecker, const Excerpt *excerpt, const Completions *completions,
                      Time guess) {
    Excerpt prefix = {0};
    size_t low = 0, high = completions->count, next = high - 1;
    while (next > 1 && completions->items[next - 1].time > guess)
        next--;
    bool low_is_valid = true;
    for (size_t stride = 1; low + 1 < high && rechecker_can_go_on(rechecker);
         stride = MIN(2 * stride, high)) {
        excerpt_until(rechecker, excerpt, completions->items[next - 1].time, &prefix);
        linsweep_verdict verdict = solve_excerpt(rechecker, &prefix, PROBES_SHARE);
        if (rechecker->status != LINSWEEP_OK)
            break;
        if (verdict == LINSWEEP_INVALID) {
            high = next;
            next = high - MIN(stride, (high - low) / 2);
        } else {
            low = next;
            low_is_valid = verdict == LINSWEEP_VALID;
            next = low + MIN(stride, (high - low) / 2);
        }
    }
    ARRAY_FREE(prefix);
    Failure failure = completions->items[high - 1];
    failure.is_first = low + 1 == high && low_is_valid;
    return failure;
}

bool find_failure(Rechecker *rechecker, const Excerpt *excerpt, Time guess, Failure *failure) {
    Completions completions = {0};
    bool found = list_completions(rechecker, excerpt, &completions);
    if (found)
        *failure = bisect(rechecker, excerpt, &completions, guess);
    ARRAY_FREE(completions);
    return found;
}
