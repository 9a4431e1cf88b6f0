#include "report/json.h"

#include "base/decimal.h"
#include "base/escape.h"
#include "explain/render/render.h"
#include "explain/sentence.h"

static void add_string(Text *text, const char *before, const char *string) {
    text_format(text, "%s\"", before);
    escape_add(text, ESCAPE_JSON, string);
    text_add(text, "\"");
}

static void add_key(Text *text, const Values *values, Value key) {
    if (key == VALUE_ABSENT) {
        text_add(text, "{\"key\":null");
        return;
    }
    Text edn = {0};
    value_print(values, key, &edn);
    add_string(text, "{\"key\":", text_string(&edn));
    text->failed |= edn.failed;
    text_free(&edn);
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

static void add_counterexample(const Explanation *explanation, Text *text) {
    const Diagnosis *diagnosis = &explanation->diagnosis;
    const History *history = explanation->rechecker.history;
    Text sentence = {0};
    phrase_diagnosis(&explanation->rechecker, diagnosis, &sentence);
    text_add(text, ",\"counterexample\":");
    add_key(text, explanation->rechecker.values, rechecker_key(&explanation->rechecker));
    add_string(text, ",\"sentence\":", text_string(&sentence));
    text_add(text, ",\"event\":");
    add_event(text, true, history, diagnosis->failure.time);
    text_format(text, ",\"first\":%s,\"minimal\":%s,\"operations\":[",
                diagnosis->failure.is_first ? "true" : "false", diagnosis->is_minimal ? "true" : "false");
    for (size_t i = 0; i < diagnosis->minimal.count; i++)
        add_event(text, i == 0, history, diagnosis->minimal.items[i].operation.call);
    text_add(text, "]}");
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
