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
        find_alternatives(inquiry, &diagnosis->prefix, part_at_place(&diagnosis->prefix, failure->culprit),
                          &diagnosis->alternatives);
    return inquiry->status == LINSWEEP_OK;
}

/* The culprit is always the counterexample's own. That can be earlier than the first failure: a removal that was
 * still open could have excused it, until the removal turned out to have taken something else. */
bool diagnose_cause(Inquiry *inquiry, double seconds, Diagnosis *diagnosis) {
    Excerpt *minimal = &diagnosis->minimal;
    Failure *failure = &diagnosis->failure;
    if (!excerpt_copy(inquiry, &diagnosis->prefix, minimal))
        return false;
    inquiry_allow(inquiry, (1 - WINDING_UP) * seconds);
    diagnosis->is_minimal = shrink(inquiry, minimal);
    inquiry_allow(inquiry, WINDING_UP * seconds);
    Failure own;
    if (find_failure(inquiry, minimal, TIME_NEVER, &own) && (!failure->is_first || own.time != failure->time)) {
        *failure = (Failure){own.culprit, own.time, false};
        diagnosis->alternatives.count = 0;
    }
    if (inquiry->status == LINSWEEP_OK)
        find_reasons(inquiry, minimal, part_at_place(minimal, failure->culprit), &diagnosis->reasons);
    return inquiry->status == LINSWEEP_OK;
}

void diagnosis_free(Diagnosis *diagnosis) {
    ARRAY_FREE(diagnosis->prefix);
    ARRAY_FREE(diagnosis->minimal);
    text_free(&diagnosis->reasons.decisive);
    text_free(&diagnosis->reasons.candidates);
}
