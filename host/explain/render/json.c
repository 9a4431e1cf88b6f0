#include "report/json.h"

#include "base/decimal.h"
#include "base/escape.h"
#include "explain/anomaly/words.h"
#include "explain/render/render.h"
#include "explain/sentence.h"

static void add_string(Text *text, const char *before, const char *string) {
    text_format(text, "%s\"", before);
    escape_add(text, ESCAPE_JSON, string);
    text_add(text, "\"");
}

/* As a string of EDN, or null for VALUE_ABSENT. */
static void add_value(Text *text, const char *before, const Values *values, Value value) {
    if (value == VALUE_ABSENT) {
        text_format(text, "%snull", before);
        return;
    }
    Text edn = {0};
    value_print(values, value, &edn);
    add_string(text, before, text_string(&edn));
    text->failed |= edn.failed;
    text_free(&edn);
}

static void add_key(Text *text, const Values *values, Value key) {
    add_value(text, "{\"key\":", values, key);
}

static void add_event(Text *text, bool first, const History *history, Time time) {
    Decimal decimal;
    const char *digits = decimal_digits(&decimal, (uint64_t)history_event(history, time));
    text_add(text, first ? "" : ",");
    text_append(text, digits, decimal.length);
}

void render_witness(const Rechecker *rechecker, const Task *task, Text *list) {
    text_add(list, list->length ? "," : "");
    add_key(list, rechecker->values,
            splits_by_object(rechecker->rules.condition) ? task->objects->key : VALUE_ABSENT);
    if (task->decision.verdict != LINSWEEP_VALID) {
        text_add(list, ",\"order\":null}");
        return;
    }
    text_add(list, ",\"order\":[");
    for (size_t i = 0; i < task->witness.count; i++) {
        WitnessStep step = task->witness.items[i];
        add_event(list, i == 0, rechecker->history,
                  task->objects[step.object].operations[step.operation].call);
    }
    text_add(list, "]}");
}

static void add_edge(const Rechecker *rechecker, const Anomaly *anomaly, size_t edge, Text *text) {
    DependencyReason reason = anomaly->reasons.items[edge];
    OperationId from = id_at(&anomaly->named, edge),
                to = id_at(&anomaly->named, (edge + 1) % anomaly->reasons.count);
    text_add(text, edge ? ",{\"from\":" : "{\"from\":");
    add_event(text, true, rechecker->history, rechecker_operation(rechecker, from)->call);
    text_add(text, ",\"to\":");
    add_event(text, true, rechecker->history, rechecker_operation(rechecker, to)->call);
    add_string(text, ",\"kind\":", edge_kind_name(rechecker, reason.kind));
    add_value(text, ",\"key\":", rechecker->values, reason.key);
    add_value(text, ",\"earlier\":", rechecker->values, reason.earlier);
    add_value(text, ",\"later\":", rechecker->values, reason.later);
    Text words = {0};
    phrase_edge(rechecker, anomaly, edge, false, &words);
    add_string(text, ",\"reason\":", text_string(&words));
    text_add(text, "}");
    text->failed |= words.failed;
    text_free(&words);
}

static void add_anomaly(const Rechecker *rechecker, const Anomaly *anomaly, Text *text) {
    text_format(text, ",\"anomaly\":\"%s%s\",\"cycle\":[", anomaly->name, anomaly->suffix);
    for (size_t i = 0; is_cycle(anomaly) && i < anomaly->reasons.count; i++)
        add_edge(rechecker, anomaly, i, text);
    text_add(text, "]");
}

static void add_start(const Rechecker *rechecker, const Diagnosis *diagnosis, Text *text) {
    const Prefix *prefix = &diagnosis->prefix;
    text_add(text, ",\"start\":{\"event\":");
    add_event(text, true, rechecker->history, prefix->time);
    text_format(text, ",\"operations\":%zu,\"left_out\":%zu,\"states\":[", prefix->operations,
                diagnosis->idle);
    Text state = {0};
    for (size_t i = 0; i < value_count(rechecker->values, prefix->states); i++) {
        text_clear(&state);
        phrase_state(&rechecker->rules, prefix->states, i, SIZE_MAX, &state);
        add_string(text, i ? "," : "", text_string(&state));
        text->failed |= state.failed;
    }
    text_add(text, "]}");
    text_free(&state);
}

static void add_counterexample(const Explanation *explanation, Text *text) {
    const Diagnosis *diagnosis = &explanation->diagnosis;
    const History *history = explanation->rechecker.history;
    Text sentence = {0};
    phrase_diagnosis(&explanation->rechecker, diagnosis, &sentence);
    text_add(text, ",\"counterexample\":");
    add_key(text, explanation->rechecker.values, rechecker_key(&explanation->rechecker));
    add_string(text, ",\"kind\":", kind_name(diagnosis));
    add_string(text, ",\"sentence\":", text_string(&sentence));
    text_add(text, ",\"event\":");
    add_event(text, true, history, explanation->time);
    text_format(text, ",\"first\":%s,\"minimal\":%s,\"operations\":[",
                diagnosis->failure.is_first ? "true" : "false",
                diagnosis->is_minimal && diagnosis->is_located ? "true" : "false");
    for (size_t i = 0; i < diagnosis->minimal.count; i++)
        add_event(text, i == 0, history, diagnosis->minimal.items[i].operation.call);
    text_add(text, "]");
    if (diagnosis->prefix.states != VALUE_NIL)
        add_start(&explanation->rechecker, diagnosis, text);
    if (diagnosis->anomaly.name)
        add_anomaly(&explanation->rechecker, &diagnosis->anomaly, text);
    text_add(text, "}");
    text->failed |= sentence.failed;
    text_free(&sentence);
}

void render_json(const Explanation *explanation, Text *text) {
    result_json_begin(text, explanation->result);
    text_add(text, ",\"hints\":[");
    for (const char *hint = NULL; (hint = strings_after(&explanation->hints, hint));)
        add_string(text, hint == explanation->hints.bytes ? "" : ",", hint);
    text_add(text, "]");
    if (explanation->verdict == LINSWEEP_VALID) {
        text_add(text, ",\"witness\":[");
        text_add(text, text_string(&explanation->witnesses));
        text_add(text, "]");
    }
    if (explanation->diagnosis.minimal.count)
        add_counterexample(explanation, text);
    else if (explanation->verdict == LINSWEEP_INVALID)
        text_add(text, ",\"counterexample\":null");
    text_add(text, "}\n");
    text->failed |= explanation->witnesses.failed;
}
