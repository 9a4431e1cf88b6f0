#include "explain/diagnosis.h"

#include "explain/shrink/shrink.h"

#define WINDING_UP 0.1 /* the share of the time for what follows shrinking */

bool diagnose_failure(Inquiry *inquiry, Time guess, double seconds, Diagnosis *diagnosis) {
    inquiry_allow(inquiry, seconds);
    if (!keeps_real_time(inquiry->rules.condition))
        return excerpt_whole(inquiry, &diagnosis->prefix);
    Excerpt whole = {0};
    Failure *failure = &diagnosis->failure;
    bool found = excerpt_whole(inquiry, &whole) && find_failure(inquiry, &whole, guess, failure) &&
                 excerpt_until(inquiry, &whole, failure->time, &diagnosis->prefix);
    ARRAY_FREE(whole);
    if (found && failure->is_first)
        find_alternatives(inquiry, &diagnosis->prefix, part_at_locus(&diagnosis->prefix, failure->culprit),
                          &diagnosis->alternatives);
    return inquiry->status == LINSWEEP_OK;
}

/* Makes the counterexample's own failure the culprit, and returns whether that is a change. It can be earlier
 * than the first failure: an open removal could have excused it, until the removal turned out to have taken
 * something else. */
static bool move_culprit(Inquiry *inquiry, Diagnosis *diagnosis) {
    Failure own, *failure = &diagnosis->failure;
    if (!find_failure(inquiry, &diagnosis->minimal, TIME_NEVER, &own) || own.time == failure->time)
        return false;
    *failure = (Failure){own.culprit, own.time, false};
    diagnosis->alternatives.count = 0;
    return true;
}

bool diagnose_cause(Inquiry *inquiry, double seconds, Diagnosis *diagnosis) {
    Excerpt *minimal = &diagnosis->minimal;
    const Failure *failure = &diagnosis->failure;
    double deadline = clock_seconds() + (1 - WINDING_UP) * seconds;
    for (bool more = excerpt_copy(inquiry, &diagnosis->prefix, minimal); more;) {
        inquiry->deadline = deadline;
        diagnosis->is_minimal = shrink(inquiry, minimal);
        inquiry_allow(inquiry, WINDING_UP * seconds);
        more = move_culprit(inquiry, diagnosis) && keeps_real_time(inquiry->rules.condition) &&
               excerpt_until(inquiry, minimal, failure->time, minimal);
    }
    if (inquiry->status == LINSWEEP_OK)
        find_reasons(inquiry, minimal, part_at_locus(minimal, failure->culprit), &diagnosis->reasons);
    return inquiry->status == LINSWEEP_OK;
}

void diagnosis_free(Diagnosis *diagnosis) {
    ARRAY_FREE(diagnosis->prefix);
    ARRAY_FREE(diagnosis->minimal);
    text_free(&diagnosis->reasons.decisive);
    text_free(&diagnosis->reasons.candidates);
}
