#include "explain/diagnosis.h"

#include "explain/anomaly/counterexample.h"
#include "explain/kind/kind.h"
#include "explain/shrink/shrink.h"

#define PREFIX_SHARE 0.5    /* of the time, at most */
#define FINISHING_SHARE 0.1 /* of the time, for each of the three steps that follow shrinking */

static void recover(Rechecker *rechecker, Diagnosis *diagnosis) {
    diagnosis->lacked_memory |= rechecker_recover(rechecker);
}

/* An anomaly is blamed on the last completion that it rests on. */
static bool diagnose_anomaly(Rechecker *rechecker, Diagnosis *diagnosis) {
    const Anomaly *anomaly = &diagnosis->anomaly;
    const Excerpt *excerpt = &diagnosis->minimal;
    if (!find_anomaly_with_excerpt(rechecker, &diagnosis->anomaly, &diagnosis->minimal,
                                   &diagnosis->is_minimal))
        return false;
    for (const ExcerptEntry *entry = excerpt->items; entry < excerpt->items + excerpt->count; entry++) {
        bool may_be_blamed =
            entry->operation.outcome == OUTCOME_OK && entry->operation.completion <= anomaly->time;
        if (may_be_blamed && entry->operation.completion > diagnosis->failure.time)
            diagnosis->failure = (Failure){entry->id, entry->operation.completion, false};
    }
    diagnosis->has_failure = diagnosis->is_located = true;
    return true;
}

bool diagnose_failure(Rechecker *rechecker, Time guess, double seconds, Diagnosis *diagnosis) {
    Excerpt *prefix = &diagnosis->minimal;
    Failure *failure = &diagnosis->failure;
    rechecker_allow(rechecker, seconds);
    if (diagnose_anomaly(rechecker, diagnosis))
        return true;
    bool copied = excerpt_whole(rechecker, prefix);
    diagnosis->has_failure = copied && keeps_real_time(rechecker->rules.condition) &&
                             find_failure(rechecker, prefix, guess, failure);
    diagnosis->is_located = diagnosis->has_failure && failure->is_first;
    if (diagnosis->has_failure && excerpt_until(rechecker, prefix, failure->time, prefix) &&
        failure->is_first)
        find_alternatives(rechecker, prefix, index_in_excerpt(prefix, failure->failing),
                          &diagnosis->alternatives);
    recover(rechecker, diagnosis);
    return copied && rechecker->status == LINSWEEP_OK;
}

/* Blames the operation at which the counterexample itself first fails, and returns whether that is a change.
 * It can be earlier than the task's first failure: an open removal could have excused it, until the removal
 * turned out to have taken something else. */
static bool move_failure(Rechecker *rechecker, Diagnosis *diagnosis) {
    Failure own, *failure = &diagnosis->failure;
    bool found = find_failure(rechecker, &diagnosis->minimal, TIME_NEVER, &own);
    recover(rechecker, diagnosis);
    bool is_same = found && diagnosis->has_failure && own.time == failure->time;
    diagnosis->is_located |= is_same && own.is_first;
    if (!found || is_same)
        return false;
    diagnosis->has_failure = true;
    diagnosis->is_located = own.is_first;
    *failure = (Failure){own.failing, own.time, false};
    diagnosis->alternatives.count = 0;
    return true;
}

static void find_counterexample(Rechecker *rechecker, double seconds, Diagnosis *diagnosis) {
    Excerpt *minimal = &diagnosis->minimal;
    const Failure *failure = &diagnosis->failure;
    rechecker_allow(rechecker, PREFIX_SHARE * seconds);
    if (diagnosis->has_failure)
        replace_prefix(rechecker, minimal, failure, &diagnosis->prefix);
    recover(rechecker, diagnosis);
    double deadline = rechecker->deadline + (1 - PREFIX_SHARE - 3 * FINISHING_SHARE) * seconds;
    for (bool more = true; more;) {
        rechecker->deadline = deadline;
        diagnosis->is_minimal = shrink(rechecker, minimal);
        recover(rechecker, diagnosis);
        rechecker_allow(rechecker, FINISHING_SHARE * seconds);
        more = move_failure(rechecker, diagnosis) && keeps_real_time(rechecker->rules.condition) &&
               excerpt_until(rechecker, minimal, failure->time, minimal);
    }
    if (!diagnosis->has_failure)
        minimal->count = 0;
    rechecker_allow(rechecker, FINISHING_SHARE * seconds);
    if (diagnosis->is_located && diagnosis->prefix.states != VALUE_NIL)
        diagnosis->idle = leave_out_idle(rechecker, minimal, failure->time);
    rechecker->start = VALUE_NIL;
    if (rechecker->status == LINSWEEP_OK && minimal->count && diagnosis->is_located)
        find_reasons(rechecker, minimal, index_in_excerpt(minimal, failure->failing), &diagnosis->reasons);
    recover(rechecker, diagnosis);
}

bool diagnose_cause(Rechecker *rechecker, double seconds, Diagnosis *diagnosis) {
    if (!diagnosis->anomaly.name)
        find_counterexample(rechecker, seconds, diagnosis);
    rechecker_allow(rechecker, FINISHING_SHARE * seconds);
    find_kind(rechecker, diagnosis);
    recover(rechecker, diagnosis);
    return rechecker->status == LINSWEEP_OK;
}

void diagnosis_free(Diagnosis *diagnosis) {
    ARRAY_FREE(diagnosis->minimal);
    anomaly_free(&diagnosis->anomaly);
    text_free(&diagnosis->kind);
    text_free(&diagnosis->reasons.decisive);
    text_free(&diagnosis->reasons.candidates);
}
