/* A prefix of a valid history is valid, so the first failure can be found by galloping from a guess, and then
 * bisecting. The search's own guess is usually right, which takes two checks. */
#include "explain/failure.h"

#include "base/status.h"
#include "explain/staging.h"

#define PROBES_SHARE 0.4 /* of the time that is left, for each */

typedef ARRAY(Failure) Completions;

static int by_time(const void *a, const void *b) {
    Time first = ((const Failure *)a)->time, second = ((const Failure *)b)->time;
    return (first > second) - (first < second);
}

static bool list_completions(Inquiry *inquiry, const Excerpt *excerpt, Completions *completions) {
    for (size_t i = 0; i < excerpt->count; i++) {
        const Part *part = &excerpt->items[i];
        if (!is_crashed(part) &&
            !ARRAY_PUSH(*completions, (Failure){part->place, part->operation.completion, false}))
            return inquiry_got(inquiry, false);
    }
    if (!completions->count) {
        inquiry->status =
            FAIL(inquiry->error, LINSWEEP_INTERNAL_ERROR, "an invalid history has no completion");
        return false;
    }
    qsort(completions->items, completions->count, sizeof(Failure), by_time);
    return true;
}

/* Prefixes are counted in completions. That of `high` is invalid, and that of `low` is not known to be. */
static Failure bisect(Inquiry *inquiry, const Excerpt *excerpt, const Completions *completions, Time guess) {
    Excerpt prefix = {0};
    size_t low = 0, high = completions->count, next = high - 1;
    while (next > 1 && completions->items[next - 1].time > guess)
        next--;
    bool low_is_valid = true;
    for (size_t stride = 1; low + 1 < high && inquiry_goes_on(inquiry); stride = MIN(2 * stride, high)) {
        excerpt_until(inquiry, excerpt, completions->items[next - 1].time, &prefix);
        linsweep_verdict verdict = solve_excerpt(inquiry, &prefix, PROBES_SHARE);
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

bool find_failure(Inquiry *inquiry, const Excerpt *excerpt, Time guess, Failure *failure) {
    Completions completions = {0};
    if (list_completions(inquiry, excerpt, &completions))
        *failure = bisect(inquiry, excerpt, &completions, guess);
    ARRAY_FREE(completions);
    return inquiry->status == LINSWEEP_OK;
}

uint32_t part_at_locus(const Excerpt *excerpt, Locus place) {
    uint32_t index = (uint32_t)excerpt->count - 1;
    while (index && (excerpt->items[index].place.object != place.object ||
                     excerpt->items[index].place.operation != place.operation))
        index--;
    return index;
}
