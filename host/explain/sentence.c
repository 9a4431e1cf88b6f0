#include "explain/sentence.h"

#include "explain/anomaly/words.h"

enum { MOST_LISTED = 6, LONGEST_STATE = 120 };
/* For each of the two stages of a diagnosis, and for hints; or if that is less, for each a third of
 * --timeout. */
#define STAGE_SECONDS 0.25
static const double KIND_SECONDS = 4, KIND_SEARCHES = 4;
/* A wrong guess can be far harder to check than the history was, so each gets little more time than that
 * took. */
static const double HINT_SECONDS = 0.005, HINT_SECONDS_PER_OPERATION = 2e-6, HINT_SEARCHES = 4,
                    HINT_GRAPHS = 2;

static void phrase_failing(const Rechecker *rechecker, OperationId id, Text *sentence) {
    const Operation *failing = rechecker_operation(rechecker, id);
    bool is_described = phrase_as_described(&rechecker->rules, failing, sentence);
    if (!is_described)
        phrase_call(&rechecker->rules, failing, sentence);
    if (rechecker->object_count > 1) {
        text_add(sentence, " on key ");
        quote_value(rechecker->values, rechecker->objects[id.object].key, sentence);
    }
    text_add(sentence, has_process(rechecker->history, failing) ? " by " : ", ");
    phrase_origin(rechecker, failing, sentence);
    if (is_described) {
        text_add(sentence, ", completed");
    } else if (has_result(&rechecker->rules, failing)) {
        text_add(sentence, ", returned ");
        quote_value(rechecker->values, failing->output, sentence);
    } else {
        text_add(sentence, failing->outcome == OUTCOME_FAIL ? ", failed" : ", succeeded");
    }
}

static void phrase_alternatives(const Values *values, const Alternatives *alternatives, Text *sentence) {
    size_t count = alternatives->count, listed = count > MOST_LISTED ? MOST_LISTED - 1 : count;
    for (size_t i = 0; i < listed; i++) {
        text_add(sentence, i == 0 ? "" : i + 1 == count ? " or " : ", ");
        quote_value(values, alternatives->values[i], sentence);
    }
    if (listed < count)
        text_format(sentence, " or one of %zu others", count - listed);
}

bool phrase_diagnosis(const Rechecker *rechecker, const Diagnosis *diagnosis, Text *sentence) {
    if (diagnosis->anomaly.name) {
        phrase_anomaly(rechecker, &diagnosis->anomaly, sentence);
        return false;
    }
    if (!diagnosis->is_located) {
        text_format(sentence,
                    "it is not %s, but explaining ran out of %s before it found the operation to blame",
                    phrase_condition(rechecker->rules.condition), what_ran_out(diagnosis));
        return false;
    }
    const char *reason = strings_after(&diagnosis->reasons.decisive, NULL);
    phrase_failing(rechecker, diagnosis->failure.failing, sentence);
    if (alternatives_explain(&diagnosis->alternatives)) {
        bool returns =
            has_result(&rechecker->rules, rechecker_operation(rechecker, diagnosis->failure.failing));
        text_add(sentence, returns ? ", but only " : ", but the value could only have been ");
        phrase_alternatives(rechecker->values, &diagnosis->alternatives, sentence);
        text_add(sentence, returns ? " was possible" : "");
        return false;
    }
    if (reason) {
        text_format(sentence, ", but %s", reason);
        return true;
    }
    text_format(sentence, ", but no %s order explains that", phrase_condition(rechecker->rules.condition));
    if (diagnosis->is_minimal && diagnosis->minimal.count > 1) {
        text_add(sentence, " together with ");
        phrase_count(diagnosis->minimal.count - 1, "other operation", sentence);
    }
    const Prefix *prefix = &diagnosis->prefix;
    if (value_count(rechecker->values, prefix->states) == 1) {
        text_add(sentence, ", from the state ");
        phrase_state(&rechecker->rules, prefix->states, 0, LONGEST_STATE, sentence);
    }
    return false;
}

void explain_briefly(HintQuery query, const Task *task, BriefExplanation *brief) {
    Rechecker *rechecker = query.rechecker;
    double seconds = MIN(STAGE_SECONDS, timeout_or_for_ever(query.options) / 3);
    rechecker->graph = task->graph;
    rechecker_limit_memory(rechecker);
    /* Without the operation to blame there is no kind, so that is worth a longer wait. */
    double locating = query.options->kinds ? MIN(KIND_SECONDS + KIND_SEARCHES * task->seconds,
                                                 timeout_or_for_ever(query.options) / 3)
                                           : seconds;
    Diagnosis diagnosis = {0};
    bool ok = diagnose_failure(rechecker, task->decision.time, locating, &diagnosis) &&
              ((alternatives_explain(&diagnosis.alternatives) && !query.options->kinds) ||
               diagnose_cause(rechecker, diagnosis.is_located ? seconds : locating, &diagnosis));
    bool has_reason = alternatives_explain(&diagnosis.alternatives) || diagnosis.reasons.decisive.length ||
                      diagnosis.anomaly.name;
    brief->time = TIME_NEVER;
    if (ok && diagnosis.is_located) {
        phrase_diagnosis(rechecker, &diagnosis, &brief->sentence);
        brief->time = diagnosis.failure.time;
    }
    if (rechecker->status == LINSWEEP_OK && !has_reason && !(diagnosis.is_minimal && diagnosis.is_located)) {
        text_add(&brief->hints,
                 diagnosis.lacked_memory
                     ? "explaining ran out of memory; a larger --memory may give the reason"
                     : "explaining ran out of time; `linsweep explain` tries for longer, within --timeout");
        strings_end(&brief->hints);
    }
    if (query.options->kinds)
        report_kind(rechecker, &diagnosis, &brief->kind);
    diagnosis_free(&diagnosis);
    /* Each hint would build a graph like this one, and that is not cut short. */
    if (query.skips_hints || (task->graph && HINT_GRAPHS * task->seconds > seconds))
        return;
    query.failure = diagnosis.is_located ? &diagnosis.failure : NULL;
    query.hints = &brief->hints;
    rechecker_allow(rechecker, seconds);
    rechecker->longest_check = HINT_SECONDS +
                               HINT_SECONDS_PER_OPERATION * rechecker->history->operation_count +
                               HINT_SEARCHES * task->seconds;
    find_hints(&query);
}

void brief_explanation_free(BriefExplanation *brief) {
    text_free(&brief->sentence);
    text_free(&brief->hints);
    kind_report_free(&brief->kind);
}
