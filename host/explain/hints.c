/* Many failures are the test harness's. Each hint here is a guess at such a mistake, and is given only once
 * the history has been checked again with the mistake undone. */
#include "explain/hints.h"

#include "explain/erase_types.h"

#include <ctype.h>
#include <string.h>

enum { MOST_FAILS_TRIED = 12 };
/* Operations. Without real time, the search of a longer history does not end in time for a hint. */
enum { LONGEST_SEQUENTIAL = 1000 };
#define GUESSES_SHARE 0.3 /* of the time that is left, for each */

/* A history's verdict under other rules: of the one object with `key`, or if that is VALUE_ABSENT of them
 * all. */
static linsweep_verdict verdict_under(Explanation *explanation, const Rules *rules, const History *history,
                                      Value key) {
    Rechecker variant = explanation->rechecker;
    variant.rules = *rules;
    if (!rechecker_can_go_on(&variant))
        return LINSWEEP_UNKNOWN;
    TaskList task_list = {0};
    linsweep_status status = task_list_make(rules, history, &task_list);
    Task *tasks = status == LINSWEEP_OK ? calloc(task_list.task_count + 1, sizeof *tasks) : NULL;
    size_t count = 0, tally[LINSWEEP_ERROR + 1] = {
                          [LINSWEEP_ERROR] = status == LINSWEEP_BAD_INPUT, [LINSWEEP_UNKNOWN] = !tasks};
    for (size_t i = 0; tasks && i < task_list.task_count; i++)
        if (key == VALUE_ABSENT || task_list.objects.items[i].key == key)
            tasks[count++] = task_at(&task_list, i);
    if (count)
        rechecker_solve(&variant, tasks, count, GUESSES_SHARE, false);
    for (size_t i = 0; i < count; i++) {
        tally[tasks[i].decision.verdict]++;
        task_free(&tasks[i]);
    }
    free(tasks);
    task_list_free(&task_list);
    if (variant.status == LINSWEEP_CANCELLED)
        explanation->rechecker.status = variant.status;
    if (tally[LINSWEEP_ERROR])
        return LINSWEEP_ERROR;
    return tally[LINSWEEP_INVALID]   ? LINSWEEP_INVALID
           : tally[LINSWEEP_UNKNOWN] ? LINSWEEP_UNKNOWN
                                     : LINSWEEP_VALID;
}

static bool all_passes(Explanation *explanation, const Rules *rules, const History *history) {
    return verdict_under(explanation, rules, history, VALUE_ABSENT) == LINSWEEP_VALID;
}

/* If the history passes, or at least the object in focus, begins a hint that says which. */
static bool begin_hint_if_passes(Explanation *explanation, const Rules *rules, const History *history) {
    Value key = explanation_key(explanation);
    if (verdict_under(explanation, rules, history, key) != LINSWEEP_VALID)
        return false;
    if (explanation->task_list.task_count == 1 || all_passes(explanation, rules, history)) {
        text_add(&explanation->hints, "it passes ");
    } else {
        text_add(&explanation->hints, "key ");
        quote_value(explanation->rechecker.values, key, &explanation->hints);
        text_add(&explanation->hints, " passes ");
    }
    return true;
}

static void end_hint(Explanation *explanation, const char *ending) {
    text_add(&explanation->hints, ending);
    strings_end(&explanation->hints);
}

/* ---- The initial value ---- */

static bool try_initial(Explanation *explanation, Value initial) {
    Rules rules = explanation->rechecker.rules;
    if (initial == VALUE_ABSENT || initial == rules.initial ||
        (rules.model->can_start_as && !rules.model->can_start_as(rules.values, initial)))
        return false;
    rules.initial = initial;
    if (!begin_hint_if_passes(explanation, &rules, explanation->rechecker.history))
        return false;
    Text edn = {0};
    quote_value(rules.values, initial, &edn);
    const char *quote = isalnum((unsigned char)*text_string(&edn)) ? "" : "'";
    text_format(&explanation->hints, "with --initial %s%s%s", quote, text_string(&edn), quote);
    end_hint(explanation, "");
    text_free(&edn);
    return true;
}

static void guess_initial(Explanation *explanation) {
    Rechecker *rechecker = &explanation->rechecker;
    const Explainer *explainer = explainer_of(&rechecker->rules);
    Guesses guesses = {.values = rechecker->values};
    Effects effects = {0};
    if (explainer->guess_initial && find_effects(rechecker, &explanation->diagnosis.prefix, &effects))
        explainer->guess_initial(&effects, &guesses);
    effects_free(&effects);
    for (size_t i = 0; i < guesses.count; i++)
        if (try_initial(explanation, guesses.items[i]))
            return;
}

/* ---- A :fail that took effect ---- */

static bool mentions(const Values *values, Value value, Value wanted) {
    for (size_t i = 0, count = value_count(values, value); value != wanted && i < count; i++)
        if (mentions(values, value_item(values, value, i), wanted))
            return true;
    return value == wanted;
}

/* Tries an operation of the task in focus as crashed. `operations` is a copy of the history's. */
static bool try_fail(Explanation *explanation, Operation *operations, OperationId id) {
    History history = *explanation->rechecker.history;
    history.operations = operations;
    Operation *changed = operations;
    while (changed->call != rechecker_operation(&explanation->rechecker, id)->call)
        changed++;
    changed->outcome = OUTCOME_INFO;
    bool passes = begin_hint_if_passes(explanation, &explanation->rechecker.rules, &history);
    changed->outcome = OUTCOME_FAIL;
    if (passes) {
        text_add(&explanation->hints, "if ");
        phrase_mention(&explanation->rechecker, id, &explanation->hints);
        end_hint(explanation,
                 " had been :info and not :fail; record :fail only for what surely had no effect");
    }
    return passes;
}

/* The latest failures come first: those that name the failing operation's result if `related`, and else the
 * others. */
static bool try_fails(Explanation *explanation, Operation *operations, bool related) {
    const Rechecker *rechecker = &explanation->rechecker;
    OperationId id = explanation->diagnosis.failure.failing;
    Value result = rechecker_operation(rechecker, id)->output;
    id.operation = rechecker->objects[id.object].count;
    for (int tried = 0; id.operation-- > 0 && tried < MOST_FAILS_TRIED;) {
        const Operation *operation = rechecker_operation(rechecker, id);
        const Function *function = function_of(&rechecker->rules, operation);
        if (operation->outcome != OUTCOME_FAIL || operation->call > explanation->time || !function ||
            function->reads_only || mentions(rechecker->values, operation->input, result) != related)
            continue;
        if (try_fail(explanation, operations, id))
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

/* Tries another --keys or --model. If the history was an error, any verdict is worth a hint. */
static bool try_reading(Explanation *explanation, const Rules *rules, const char *option, const char *name) {
    linsweep_verdict verdict =
        verdict_under(explanation, rules, explanation->rechecker.history, VALUE_ABSENT);
    if (verdict != LINSWEEP_VALID && (verdict != LINSWEEP_INVALID || explanation->verdict != LINSWEEP_ERROR))
        return false;
    text_format(&explanation->hints,
                verdict == LINSWEEP_VALID ? "it passes with --%s %s"
                                          : "it can be read with --%s %s, and is then invalid",
                option, name);
    end_hint(explanation, "");
    return true;
}

static void guess_reading(Explanation *explanation) {
    static const char *const key_names[] = {
        [KEYS_NONE] = "none", [KEYS_TUPLE] = "tuple", [KEYS_FIELD] = "field"};
    const Rechecker *rechecker = &explanation->rechecker;
    Rules rules = rechecker->rules;
    for (rules.keys = KEYS_NONE; rules.keys <= KEYS_FIELD; rules.keys++)
        if (rules.keys != explanation->task_list.keys)
            try_reading(explanation, &rules, "keys", key_names[rules.keys]);
    for (size_t i = 0; model_at(i); i++) {
        const Model *model = model_at(i);
        if (model != rechecker->rules.model &&
            rules_make(model, explanation->options, rechecker->values, &rules, NULL) == LINSWEEP_OK &&
            knows_every_operation(&rules, rechecker->history))
            try_reading(explanation, &rules, "model", model->info.name);
    }
}

static void guess_strictness(Explanation *explanation) {
    const Rechecker *rechecker = &explanation->rechecker;
    Rules any_nil = rechecker->rules, ignoring = rechecker->rules, substep = rechecker->rules,
          sequential = rechecker->rules;
    any_nil.exact_nil_reads = ignoring.observe_failed_cas = false;
    substep.condition = CONDITION_SUBSTEP;
    sequential.condition = CONDITION_SEQUENTIAL;
    if (rechecker->rules.exact_nil_reads && begin_hint_if_passes(explanation, &any_nil, rechecker->history))
        end_hint(explanation, "with --nil-reads any, so the failure rests on a read of nil");
    if (rechecker->rules.observe_failed_cas &&
        begin_hint_if_passes(explanation, &ignoring, rechecker->history))
        end_hint(explanation,
                 "with --failed-cas ignore, so a cas may have failed for some other reason than the value");
    if (rechecker->rules.condition != CONDITION_LINEARIZABLE)
        return;
    if (rechecker->rules.model->has_substeps &&
        begin_hint_if_passes(explanation, &substep, rechecker->history))
        end_hint(explanation, "with --condition substep, so its operations are not atomic");
    else if (rechecker->history->operation_count <= LONGEST_SEQUENTIAL &&
             all_passes(explanation, &sequential, rechecker->history))
        end_hint(explanation,
                 "it is not linearizable, but it is sequentially consistent: only the order in real time "
                 "is broken");
}

/* ---- Values of the wrong type ---- */

static void guess_types(Explanation *explanation, Operation *operations) {
    History history = *explanation->rechecker.history;
    Rules rules = explanation->rechecker.rules;
    TypeEraser eraser = {.values = explanation->rechecker.values, .example = {VALUE_ABSENT, VALUE_ABSENT}};
    history.operations = operations;
    if (rules.initial != VALUE_ABSENT)
        rules.initial = erase_types(&eraser, rules.initial);
    for (uint32_t i = 0;
         i < history.operation_count && (i % 1024 || rechecker_can_go_on(&explanation->rechecker)); i++) {
        operations[i].input = erase_types(&eraser, operations[i].input);
        operations[i].output = erase_types(&eraser, operations[i].output);
    }
    bool starts = rules.initial == VALUE_ABSENT || !rules.model->can_start_as ||
                  rules.model->can_start_as(rules.values, rules.initial);
    if (eraser_found_lookalikes(&eraser) && starts && all_passes(explanation, &rules, &history)) {
        text_add(&explanation->hints,
                 "it passes if values that differ only in type count as equal, such as ");
        quote_value(rules.values, eraser.example[0], &explanation->hints);
        text_add(&explanation->hints, " and ");
        quote_value(rules.values, eraser.example[1], &explanation->hints);
        end_hint(explanation, "");
    }
    eraser_free(&eraser);
}

static void guess_records(Explanation *explanation) {
    const History *history = explanation->rechecker.history;
    Operation *operations = calloc(history->operation_count, sizeof *operations);
    if (!operations)
        return;
    memcpy(operations, history->operations, history->operation_count * sizeof *operations);
    if (!try_fails(explanation, operations, true))
        try_fails(explanation, operations, false);
    guess_types(explanation, operations);
    free(operations);
}

static void try_exact_nil_reads(Explanation *explanation) {
    Rules exact = explanation->rechecker.rules;
    bool lenient = exact.model->excuses_nil_reads && !exact.exact_nil_reads;
    exact.exact_nil_reads = true;
    if (lenient && verdict_under(explanation, &exact, explanation->rechecker.history,
                                 explanation->result->verdict == LINSWEEP_VALID
                                     ? VALUE_ABSENT
                                     : explanation_key(explanation)) == LINSWEEP_INVALID)
        end_hint(explanation,
                 "it passes only because a read of nil matches anything, which can hide a lost write; it "
                 "fails with --nil-reads exact");
}

void find_hints(Explanation *explanation) {
    if (explanation->verdict == LINSWEEP_VALID) {
        try_exact_nil_reads(explanation);
    } else if (explanation->verdict == LINSWEEP_ERROR) {
        guess_reading(explanation);
    } else if (explanation->verdict == LINSWEEP_INVALID) {
        guess_initial(explanation);
        guess_reading(explanation);
        guess_records(explanation);
        guess_strictness(explanation);
    }
    rechecker_require(&explanation->rechecker, !explanation->hints.failed);
}
