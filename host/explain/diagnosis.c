#include "explain/diagnosis.h"

#include "explain/shrink/shrink.h"

#define FINISHING_SHARE 0.1 /* the share of the time for what follows shrinking */

bool diagnose_failure(Rechecker *rechecker, Time guess, double seconds, Diagnosis *diagnosis) {
    rechecker_allow(rechecker, seconds);
    if (!keeps_real_time(rechecker->rules.condition))
        return excerpt_whole(rechecker, &diagnosis->prefix);
    Excerpt whole = {0};
    Failure *failure = &diagnosis->failure;
    bool found = excerpt_whole(rechecker, &whole) && find_failure(rechecker, &whole, guess, failure) &&
                 excerpt_until(rechecker, &whole, failure->time, &diagnosis->prefix);
    ARRAY_FREE(whole);
    if (found && failure->is_first)
        find_alternatives(rechecker, &diagnosis->prefix,
                          index_in_excerpt(&diagnosis->prefix, failure->failing), &diagnosis->alternatives);
    return rechecker->status == LINSWEEP_OK;
}

/* Blames the operation at which the counterexample itself first fails, and returns whether that is a change.
 * It can be earlier than the task's first failure: an open removal could have excused it, until the removal
 * turned out to have taken something else. */
static bool move_failure(Rechecker *rechecker, Diagnosis *diagnosis) {
    Failure own, *failure = &diagnosis->failure;
    if (!find_failure(rechecker, &diagnosis->minimal, TIME_NEVER, &own) || own.time == failure->time)
        return false;
    *failure = (Failure){own.failing, own.time, false};
    diagnosis->alternatives.count = 0;
    return true;
}

bool diagnose_cause(Rechecker *rechecker, double seconds, Diagnosis *diagnosis) {
    Excerpt *minimal = &diagnosis->minimal;
    const Failure *failure = &diagnosis->failure;
    double deadline = clock_seconds() + (1 - FINISHING_SHARE) * seconds;
    for (bool more = excerpt_copy(rechecker, &diagnosis->prefix, minimal); more;) {
        rechecker->deadline = deadline;
        diagnosis->is_minimal = shrink(rechecker, minimal);
        rechecker_allow(rechecker, FINISHING_SHARE * seconds);
        more = move_failure(rechecker, diagnosis) && keeps_real_time(rechecker->rules.condition) &&
               excerpt_until(rechecker, minimal, failure->time, minimal);
    }
    if (rechecker->status == LINSWEEP_OK)
        find_reasons(rechecker, minimal, index_in_excerpt(minimal, failure->failing), &diagnosis->reasons);
    return rechecker->status == LINSWEEP_OK;
}

void diagnosis_free(Diagnosis *diagnosis) {
    ARRAY_FREE(diagnosis->prefix);
    ARRAY_FREE(diagnosis->minimal);
    text_free(&diagnosis->reasons.decisive);
    text_free(&diagnosis->reasons.candidates);
}
