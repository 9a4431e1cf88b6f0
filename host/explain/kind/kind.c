#include "explain/kind/kind.h"

#include "explain/faults.h"
#include "explain/kind/classifier.h"

#include <string.h>

#define FAILURE_KIND_ROW(constant, name, meaning) [constant] = {name, meaning},
static const struct {
    const char *name, *meaning;
} kinds[FAILURE_KIND_COUNT] = {FAILURE_KIND_LIST(FAILURE_KIND_ROW)};

const char *kind_name(const Diagnosis *diagnosis) {
    return diagnosis->kind.length && !diagnosis->kind.failed ? text_string(&diagnosis->kind)
                                                             : kinds[FAILURE_UNEXPLAINED].name;
}

const char *kind_meaning(const char *name) {
    for (size_t kind = FAILURE_NONE + 1; kind < FAILURE_KIND_COUNT; kind++)
        if (strcmp(kinds[kind].name, name) == 0)
            return kinds[kind].meaning;
    return signature_meaning(name);
}

uint32_t entry_in_whole(const Classifier *classifier, uint32_t entry) {
    OperationId id = classifier->evidence.counterexample->excerpt->items[entry].id;
    return index_of_call(classifier->evidence.whole->excerpt,
                         rechecker_operation(classifier->rechecker, id)->call);
}

FailureKind kind_of_source(Classifier *classifier, Effect need, Origin origin, uint32_t writer) {
    if (origin == ORIGIN_FAILED || origin == ORIGIN_LATER) {
        quote_effect(&classifier->rechecker->rules, need, &classifier->reason);
        text_add(&classifier->reason, " is from ");
        bool is_own = writer == classifier->evidence.failing_in_whole;
        if (!is_own)
            phrase_mention(classifier->rechecker, whole_entry(classifier, writer)->id, &classifier->reason);
        text_add(&classifier->reason, is_own                    ? "that same operation"
                                      : origin == ORIGIN_FAILED ? ", which failed"
                                                                : ", which was called only later");
    }
    return kind_of_origin(origin);
}

static bool list_members(Classifier *classifier) {
    Evidence *evidence = &classifier->evidence;
    evidence->failing_in_whole = entry_in_whole(classifier, evidence->failing);
    bool ok = ARRAY_PUSH(classifier->members, evidence->failing_in_whole);
    for (uint32_t i = (uint32_t)evidence->counterexample->excerpt->count;
         ok && i-- > 0 && classifier->members.count < MOST_MEMBERS;)
        ok = i == evidence->failing || ARRAY_PUSH(classifier->members, entry_in_whole(classifier, i));
    return rechecker_require(classifier->rechecker, ok);
}

/* Adya's names for cycles each cover several kinds, so the rules for transactions look at a cycle first. */
static FailureKind kind_of_anomaly(Classifier *classifier, const Anomaly *anomaly) {
    static const struct {
        const char *name;
        FailureKind kind, with_order; /* the second, if the cycle rests on the condition's order */
    } anomalies[] = {{"G1a", FAILURE_ABORTED_READ, FAILURE_NONE},
                     {"G1b", FAILURE_INTERMEDIATE_READ, FAILURE_NONE},
                     {"garbage-read", FAILURE_NEVER_WRITTEN, FAILURE_NONE},
                     {"duplicate-elements", FAILURE_DUPLICATE, FAILURE_NONE},
                     {"incompatible-order", FAILURE_REORDERED, FAILURE_NONE},
                     {"internal", FAILURE_INTERNAL, FAILURE_NONE},
                     {"future-read", FAILURE_FUTURE_READ, FAILURE_NONE},
                     {"G0", FAILURE_WRITE_CYCLE, FAILURE_REORDERED},
                     {"G1c", FAILURE_CIRCULAR_FLOW, FAILURE_FUTURE_READ},
                     {"G-single", FAILURE_READ_SKEW, FAILURE_STALE_READ},
                     {"G2", FAILURE_WRITE_SKEW, FAILURE_WRITE_SKEW}};
    bool misses_a_write = false;
    for (size_t i = 0; is_cycle(anomaly) && i < anomaly->reasons.count; i++)
        misses_a_write |= anomaly->reasons.items[i].kind == DEPENDENCY_RW;
    FailureKind kind = misses_a_write ? kind_of_pair(classifier) : FAILURE_NONE;
    if (misses_a_write && !kind)
        kind = kind_of_cycle(classifier);
    for (size_t i = 0; !kind && i < LENGTH(anomalies); i++)
        if (strcmp(anomalies[i].name, anomaly->name) == 0)
            kind = *anomaly->suffix ? anomalies[i].with_order : anomalies[i].kind;
    return kind;
}

static FailureKind classify(Classifier *classifier, const Anomaly *anomaly) {
    const Explainer *explainer = classifier->explainer;
    if (anomaly->name)
        return kind_of_anomaly(classifier, anomaly);
    FailureKind kind = explainer->find_kind ? explainer->find_kind(&classifier->evidence) : FAILURE_NONE;
    if (kind || explainer->state == STATE_IS_OPAQUE)
        return kind;
    return explainer->state == STATE_IS_CELLS ? kind_for_cells(classifier) : kind_for_items(classifier);
}

static void put_first(Text *reason, StringList *reasons) {
    strings_end(reason);
    text_append(reason, reasons->bytes, reasons->length);
    Text earlier = *reasons;
    *reasons = *reason;
    *reason = earlier;
}

void find_kind(Rechecker *rechecker, Diagnosis *diagnosis) {
    const Excerpt *minimal = &diagnosis->minimal;
    Excerpt whole = {0};
    Effects effects = {0}, whole_effects = {0};
    Classifier classifier = {
        .rechecker = rechecker,
        .explainer = explainer_of(&rechecker->rules),
        .evidence = {.counterexample = &effects, .whole = &whole_effects, .deadline = rechecker->deadline}};
    bool is_ready = rechecker->status == LINSWEEP_OK && diagnosis->is_located && minimal->count &&
                    find_effects(rechecker, minimal, &effects) && excerpt_with_failed(rechecker, &whole) &&
                    find_effects(rechecker, &whole, &whole_effects);
    if (is_ready)
        classifier.evidence.failing = index_in_excerpt(minimal, diagnosis->failure.failing);
    FailureKind kind = is_ready && list_members(&classifier) ? classify(&classifier, &diagnosis->anomaly)
                                                             : FAILURE_UNEXPLAINED;
    if (kind)
        text_add(&diagnosis->kind, kinds[kind].name);
    else
        find_signature(&classifier, &diagnosis->kind);
    if (classifier.reason.length && !diagnosis->anomaly.name)
        put_first(&classifier.reason, &diagnosis->reasons.decisive);
    rechecker_require(rechecker, !diagnosis->kind.failed && !diagnosis->reasons.decisive.failed);
    text_free(&classifier.reason);
    ARRAY_FREE(classifier.members);
    effects_free(&effects);
    effects_free(&whole_effects);
    ARRAY_FREE(whole);
}

static void list_faults(const Rechecker *rechecker, const Operation *blamed, StringList *names) {
    Faults faults = {0};
    names->failed |= !find_faults(rechecker->history, rechecker->values, &faults);
    for (size_t i = 0; i < faults.count; i++)
        if (fault_overlaps(&faults.items[i], blamed->call, blamed->completion) &&
            !strings_have(names, faults.items[i].name))
            text_append(names, faults.items[i].name, strlen(faults.items[i].name) + 1);
    ARRAY_FREE(faults);
}

void report_kind(const Rechecker *rechecker, const Diagnosis *diagnosis, KindReport *report) {
    text_add(&report->name, kind_name(diagnosis));
    report->size = diagnosis->minimal.count;
    report->has_nemesis = diagnosis->is_located && rechecker->history->nemesis_event_count;
    if (report->has_nemesis)
        list_faults(rechecker, rechecker_operation(rechecker, diagnosis->failure.failing), &report->faults);
}

void kind_report_free(KindReport *report) {
    text_free(&report->name);
    text_free(&report->faults);
}
