#include "explain/sentence.h"

#include "explain/footprint.h"

enum { MOST_LISTED = 6 };
#define MOMENT 0.25 /* seconds, for each of the two stages */

static void phrase_culprit(const Inquiry *inquiry, Locus place, Text *sentence) {
    const Operation *culprit = inquiry_operation(inquiry, place);
    phrase_call(&inquiry->rules, culprit, sentence);
    if (inquiry->object_count > 1) {
        text_add(sentence, " on key ");
        quote_value(inquiry->values, inquiry->objects[place.object].key, sentence);
    }
    text_add(sentence, " by process ");
    quote_value(inquiry->values, culprit->process, sentence);
    text_add(sentence, ", ");
    phrase_lines(inquiry->history, culprit, sentence);
    if (has_result(&inquiry->rules, culprit)) {
        text_add(sentence, ", returned ");
        quote_value(inquiry->values, culprit->output, sentence);
    } else {
        text_add(sentence, culprit->outcome == OUTCOME_FAIL ? ", failed" : ", succeeded");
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

/* A cas can also fail because of what it wrote, and then the values that it could have found are beside the
 * point. */
static bool alternatives_tell(const Inquiry *inquiry, const Diagnosis *diagnosis) {
    const Alternatives *alternatives = &diagnosis->alternatives;
    if (!alternatives->count)
        return false;
    const Operation *culprit = inquiry_operation(inquiry, diagnosis->failure.culprit);
    Value expected, next;
    bool swapped = culprit->outcome == OUTCOME_OK && is_named(&inquiry->rules, culprit, "cas") &&
                   value_as_pair(inquiry->values, culprit->output, &expected, &next);
    for (size_t i = 0; swapped && i < alternatives->count; i++)
        if (alternatives->values[i] == expected)
            return false;
    return true;
}

bool phrase_diagnosis(const Inquiry *inquiry, const Diagnosis *diagnosis, Text *sentence) {
    const char *reason = remark_after(&diagnosis->reasons.decisive, NULL);
    phrase_culprit(inquiry, diagnosis->failure.culprit, sentence);
    if (alternatives_tell(inquiry, diagnosis)) {
        bool returns = has_result(&inquiry->rules, inquiry_operation(inquiry, diagnosis->failure.culprit));
        text_add(sentence, returns ? ", but only " : ", but the value could only have been ");
        phrase_alternatives(inquiry->values, &diagnosis->alternatives, sentence);
        text_add(sentence, returns ? " was possible" : "");
        return false;
    }
    if (reason) {
        text_format(sentence, ", but %s", reason);
        return true;
    }
    text_format(sentence, ", but no %s order explains that", phrase_condition(inquiry->rules.condition));
    if (diagnosis->is_minimal && diagnosis->minimal.count > 1) {
        text_add(sentence, " together with ");
        phrase_count(diagnosis->minimal.count - 1, "other operation", sentence);
    }
    return false;
}

void explain_in_a_sentence(Solver *solver, const Rules *rules, Values *values, const History *history,
                           const Task *task, Text *sentence) {
    Inquiry inquiry = {.solver = solver,
                       .rules = *rules,
                       .values = values,
                       .history = history,
                       .objects = task->objects,
                       .object_count = task->object_count};
    Diagnosis diagnosis = {0};
    bool works = diagnose_failure(&inquiry, task->decision.time, MOMENT, &diagnosis) &&
                 (alternatives_tell(&inquiry, &diagnosis) || diagnose_cause(&inquiry, MOMENT, &diagnosis));
    if (works && (diagnosis.failure.is_first || diagnosis.is_minimal || diagnosis.reasons.decisive.length))
        phrase_diagnosis(&inquiry, &diagnosis, sentence);
    diagnosis_free(&diagnosis);
}
