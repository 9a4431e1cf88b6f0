/* Many failures are the test harness's. Each hint here is a guess at such a mistake, and is given only once
 * the history has been checked again with the mistake undone. */
#include "explain/hints.h"

#include "explain/footprint.h"
#include "explain/loosen.h"

#include <ctype.h>

enum { MOST_FAILS_TRIED = 12 };
enum {
    LONGEST_SEQUENTIAL = 1000
};                        /* operations; without real time, longer searches do not end in time for a hint */
#define GUESSES_SHARE 0.3 /* of the time that is left, for each */

/* A history's verdict under other rules: of the one object with `key`, or if that is VALUE_ABSENT of them
 * all. */
static linsweep_verdict verdict_under(Story *story, const Rules *rules, const History *history, Value key) {
    Inquiry trial = story->inquiry;
    trial.rules = *rules;
    if (!inquiry_goes_on(&trial))
        return LINSWEEP_UNKNOWN;
    Division division = {0};
    linsweep_status status = divide(rules, history, &division);
    Task *tasks = status == LINSWEEP_OK ? calloc(division.task_count + 1, sizeof *tasks) : NULL;
    size_t count = 0, tally[LINSWEEP_ERROR + 1] = {
                          [LINSWEEP_ERROR] = status == LINSWEEP_BAD_INPUT, [LINSWEEP_UNKNOWN] = !tasks};
    for (size_t i = 0; tasks && i < division.task_count; i++)
        if (key == VALUE_ABSENT || division.objects.items[i].key == key)
            tasks[count++] = division_task(&division, i);
    if (count)
        inquiry_rule(&trial, tasks, count, GUESSES_SHARE, false);
    for (size_t i = 0; i < count; i++) {
        tally[tasks[i].decision.verdict]++;
        task_free(&tasks[i]);
    }
    free(tasks);
    division_free(&division);
    if (trial.status == LINSWEEP_CANCELLED)
        story->inquiry.status = trial.status;
    if (tally[LINSWEEP_ERROR])
        return LINSWEEP_ERROR;
    return tally[LINSWEEP_INVALID]   ? LINSWEEP_INVALID
           : tally[LINSWEEP_UNKNOWN] ? LINSWEEP_UNKNOWN
                                     : LINSWEEP_VALID;
}

static bool all_passes(Story *story, const Rules *rules, const History *history) {
    return verdict_under(story, rules, history, VALUE_ABSENT) == LINSWEEP_VALID;
}

/* If the history passes, or at least the object in focus, begins a hint that says which. */
static bool say_if_passes(Story *story, const Rules *rules, const History *history) {
    Value key = story_key(story);
    if (verdict_under(story, rules, history, key) != LINSWEEP_VALID)
        return false;
    if (story->division.task_count == 1 || all_passes(story, rules, history)) {
        text_add(&story->hints, "it passes ");
    } else {
        text_add(&story->hints, "key ");
        quote_value(story->inquiry.values, key, &story->hints);
        text_add(&story->hints, " passes ");
    }
    return true;
}

static void say(Story *story, const char *ending) {
    text_add(&story->hints, ending);
    remark_end(&story->hints);
}

/* ---- The initial value ---- */

static bool try_initial(Story *story, Value initial) {
    Rules rules = story->inquiry.rules;
    if (initial == VALUE_ABSENT || initial == rules.initial ||
        (rules.model->can_start_as && !rules.model->can_start_as(rules.values, initial)))
        return false;
    rules.initial = initial;
    if (!say_if_passes(story, &rules, story->inquiry.history))
        return false;
    Text edn = {0};
    quote_value(rules.values, initial, &edn);
    const char *quote = isalnum((unsigned char)*text_string(&edn)) ? "" : "'";
    text_format(&story->hints, "with --initial %s%s%s", quote, text_string(&edn), quote);
    say(story, "");
    text_free(&edn);
    return true;
}

/* What each cell is first seen to hold: as a map for transactions, and alone for a register. */
static Value first_seen(Story *story) {
    Inquiry *inquiry = &story->inquiry;
    bool as_map = family_of(&inquiry->rules) == FAMILY_TRANSACTION;
    Footprints footprint = {0};
    Index cells = {0};
    Words items = {0};
    bool room = footprint_of(inquiry, &story->diagnosis.prefix, &footprint);
    for (size_t i = 0; room && i < footprint.touches.count; i++) {
        Touch touch = footprint.touches.items[i];
        if (touch.kind == TOUCH_NEEDS && !is_crashed(&story->diagnosis.prefix.items[touch.part]) &&
            index_add(&cells, touch.cell) == items.count / 2)
            room = words_append(&items, (Word[]){touch.cell, touch.value}, 2);
    }
    Value seen = VALUE_ABSENT;
    if (room && items.count)
        seen = as_map ? value_of_items(inquiry->values, KIND_MAP, items.items, items.count) : items.items[1];
    ARRAY_FREE(items);
    index_free(&cells);
    footprint_free(&footprint);
    return seen;
}

static Value first_read(const Story *story) {
    const Excerpt *prefix = &story->diagnosis.prefix;
    for (size_t i = 0; i < prefix->count; i++)
        if (is_named(&story->inquiry.rules, &prefix->items[i].operation, "read"))
            return prefix->items[i].operation.output;
    return VALUE_ABSENT;
}

static void guess_initial(Story *story) {
    Family family = family_of(&story->inquiry.rules);
    if (family == FAMILY_SET || family == FAMILY_COUNTER)
        try_initial(story, first_read(story));
    else if (family < FAMILY_HANDOFF && !try_initial(story, first_seen(story)) && family == FAMILY_REGISTER)
        try_initial(story, value_natural(0));
}

/* ---- A :fail that took effect ---- */

static bool mentions(const Values *values, Value value, Value wanted) {
    for (size_t i = 0, count = value_count(values, value); value != wanted && i < count; i++)
        if (mentions(values, value_item(values, value, i), wanted))
            return true;
    return value == wanted;
}

/* Tries an operation of the task in focus as crashed. `operations` is a copy of the history's. */
static bool try_fail(Story *story, Operation *operations, Locus place) {
    History history = *story->inquiry.history;
    history.operations = operations;
    Operation *changed = operations;
    while (changed->call != inquiry_operation(&story->inquiry, place)->call)
        changed++;
    changed->outcome = OUTCOME_INFO;
    bool passes = say_if_passes(story, &story->inquiry.rules, &history);
    changed->outcome = OUTCOME_FAIL;
    if (passes) {
        text_add(&story->hints, "if ");
        phrase_mention(&story->inquiry, place, &story->hints);
        say(story, " had been :info and not :fail; record :fail only for what surely had no effect");
    }
    return passes;
}

/* The latest failures come first: those that name the culprit's result if `related`, and else the others. */
static bool try_fails(Story *story, Operation *operations, bool related) {
    const Inquiry *inquiry = &story->inquiry;
    Locus place = story->diagnosis.failure.culprit;
    Value result = inquiry_operation(inquiry, place)->output;
    place.operation = inquiry->objects[place.object].count;
    for (int tried = 0; place.operation-- > 0 && tried < MOST_FAILS_TRIED;) {
        const Operation *operation = inquiry_operation(inquiry, place);
        const Function *function = function_of(&inquiry->rules, operation);
        if (operation->outcome != OUTCOME_FAIL || operation->call > story->time || !function ||
            function->reads_only || mentions(inquiry->values, operation->input, result) != related)
            continue;
        if (try_fail(story, operations, place))
            return true;
        tried++;
    }
    return false;
}

/* ---- Other options ---- */

static bool knows_every_operation(const Rules *rules, const History *history) {
    for (uint32_t i = 0; i < history->operation_count; i++)
        if (history->operations[i].outcome != OUTCOME_FAIL && !function_of(rules, &history->operations[i]))
            return false;
    return true;
}

/* For an error it is enough that the history then has a meaning. */
static bool try_reading(Story *story, const Rules *rules, const char *option, const char *name) {
    linsweep_verdict verdict = verdict_under(story, rules, story->inquiry.history, VALUE_ABSENT);
    if (verdict != LINSWEEP_VALID && (verdict != LINSWEEP_INVALID || story->verdict != LINSWEEP_ERROR))
        return false;
    text_format(&story->hints,
                verdict == LINSWEEP_VALID ? "it passes with --%s %s"
                                          : "it can be read with --%s %s, and is then invalid",
                option, name);
    say(story, "");
    return true;
}

static void guess_reading(Story *story) {
    static const char *const key_names[] = {
        [KEYS_NONE] = "none", [KEYS_TUPLE] = "tuple", [KEYS_FIELD] = "field"};
    const Inquiry *inquiry = &story->inquiry;
    Rules rules = inquiry->rules;
    for (rules.keys = KEYS_NONE; rules.keys <= KEYS_FIELD; rules.keys++)
        if (rules.keys != story->division.keys)
            try_reading(story, &rules, "keys", key_names[rules.keys]);
    for (size_t i = 0; linsweep_model_at(i); i++) {
        const Model *model = model_named(linsweep_model_at(i)->name);
        if (model != inquiry->rules.model &&
            rules_make(model, story->options, inquiry->values, &rules, NULL) == LINSWEEP_OK &&
            knows_every_operation(&rules, inquiry->history))
            try_reading(story, &rules, "model", model->info.name);
    }
}

static void guess_strictness(Story *story) {
    const Inquiry *inquiry = &story->inquiry;
    Rules any_nil = inquiry->rules, ignoring = inquiry->rules, substep = inquiry->rules,
          sequential = inquiry->rules;
    any_nil.exact_nil_reads = ignoring.observe_failed_cas = false;
    substep.condition = CONDITION_SUBSTEP;
    sequential.condition = CONDITION_SEQUENTIAL;
    if (inquiry->rules.exact_nil_reads && say_if_passes(story, &any_nil, inquiry->history))
        say(story, "with --nil-reads any, so the failure rests on a read of nil");
    if (inquiry->rules.observe_failed_cas && say_if_passes(story, &ignoring, inquiry->history))
        say(story, "with --failed-cas ignore, so a cas may have failed for some other reason than the value");
    if (inquiry->rules.condition != CONDITION_LINEARIZABLE)
        return;
    if (inquiry->rules.model->has_substeps && say_if_passes(story, &substep, inquiry->history))
        say(story, "with --condition substep, so its operations are not atomic");
    else if (inquiry->history->operation_count <= LONGEST_SEQUENTIAL &&
             all_passes(story, &sequential, inquiry->history))
        say(story, "it is not linearizable, but it is sequentially consistent: only the order in real time "
                   "is broken");
}

/* ---- Values of the wrong type ---- */

static void guess_types(Story *story, Operation *operations) {
    History history = *story->inquiry.history;
    Rules rules = story->inquiry.rules;
    Loosener loosener = {.values = story->inquiry.values, .example = {VALUE_ABSENT, VALUE_ABSENT}};
    history.operations = operations;
    if (rules.initial != VALUE_ABSENT)
        rules.initial = loosen(&loosener, rules.initial);
    for (uint32_t i = 0; i < history.operation_count && (i % 1024 || inquiry_goes_on(&story->inquiry)); i++) {
        operations[i].input = loosen(&loosener, operations[i].input);
        operations[i].output = loosen(&loosener, operations[i].output);
    }
    bool starts = rules.initial == VALUE_ABSENT || !rules.model->can_start_as ||
                  rules.model->can_start_as(rules.values, rules.initial);
    if (loosener_found_lookalikes(&loosener) && starts && all_passes(story, &rules, &history)) {
        text_add(&story->hints, "it passes if values that differ only in type count as equal, such as ");
        quote_value(rules.values, loosener.example[0], &story->hints);
        text_add(&story->hints, " and ");
        quote_value(rules.values, loosener.example[1], &story->hints);
        say(story, "");
    }
    loosener_free(&loosener);
}

static void guess_records(Story *story) {
    const History *history = story->inquiry.history;
    Operation *operations = calloc(history->operation_count, sizeof *operations);
    if (!operations)
        return;
    memcpy(operations, history->operations, history->operation_count * sizeof *operations);
    if (!try_fails(story, operations, true))
        try_fails(story, operations, false);
    guess_types(story, operations);
    free(operations);
}

static void doubt_nil_reads(Story *story) {
    Rules exact = story->inquiry.rules;
    Family family = family_of(&exact);
    bool lenient = !exact.exact_nil_reads && (family == FAMILY_REGISTER || family == FAMILY_TRANSACTION) &&
                   !exact.model->has_substeps;
    exact.exact_nil_reads = true;
    if (lenient &&
        verdict_under(story, &exact, story->inquiry.history,
                      story->result->verdict == LINSWEEP_VALID ? VALUE_ABSENT : story_key(story)) ==
            LINSWEEP_INVALID)
        say(story, "it passes only because a read of nil matches anything, which can hide a lost write; it "
                   "fails with --nil-reads exact");
}

void find_hints(Story *story) {
    if (story->verdict == LINSWEEP_VALID) {
        doubt_nil_reads(story);
    } else if (story->verdict == LINSWEEP_ERROR) {
        guess_reading(story);
    } else if (story->verdict == LINSWEEP_INVALID) {
        guess_initial(story);
        guess_reading(story);
        guess_records(story);
        guess_strictness(story);
    }
    inquiry_got(&story->inquiry, !story->hints.failed);
}
