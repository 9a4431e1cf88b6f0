/* Many failures are the test harness's. Each hint here is a guess at such a mistake, and is given only once
 * the history has been checked again with the mistake undone. */
#include "explain/hints.h"

#include "explain/chance.h"
#include "explain/erase_types.h"
#include "explain/excerpt.h"
#include "explain/initial_hint.h"
#include "explain/phrase.h"
#include "explain/variants.h"
#include "models/audit.h"
#include "models/shapes.h"

#include <string.h>

enum { MOST_FAILS_TRIED = 12 };
/* Operations. Without real time, the search of a longer history does not end in time for a hint. */
enum { LONGEST_SEQUENTIAL = 1000 };

bool all_passes(const HintQuery *query, const Rules *rules, const History *history) {
    return history_verdict_under(query->rechecker, rules, history, VALUE_ABSENT, false) == LINSWEEP_VALID;
}

void begin_hint(const HintQuery *query, bool is_for_all) {
    text_add(query->hints, is_for_all ? "it" : "key ");
    if (!is_for_all)
        quote_value(query->rechecker->values, rechecker_key(query->rechecker), query->hints);
    text_add(query->hints, " passes ");
}

/* If the history passes, or at least the task, begins a hint that says which. */
static bool begin_hint_if_passes(const HintQuery *query, const Rules *rules, const History *history) {
    Rechecker *rechecker = query->rechecker;
    linsweep_verdict verdict =
        history == rechecker->history
            ? task_verdict_under(rechecker, rules)
            : history_verdict_under(rechecker, rules, history, rechecker_key(rechecker), false);
    if (verdict == LINSWEEP_VALID)
        begin_hint(query, query->is_only_task || all_passes(query, rules, history));
    return verdict == LINSWEEP_VALID;
}

static void end_hint(const HintQuery *query, const char *ending) {
    text_add(query->hints, ending);
    strings_end(query->hints);
}

/* ---- A :fail that took effect ---- */

/* Tries an operation of the task as crashed. `operations` is a copy of the history's. */
static bool try_fail(const HintQuery *query, Operation *operations, OperationId id) {
    History history = *query->rechecker->history;
    history.operations = operations;
    Operation *changed = operations;
    while (changed->call != rechecker_operation(query->rechecker, id)->call)
        changed++;
    changed->outcome = OUTCOME_INFO;
    bool passes = begin_hint_if_passes(query, &query->rechecker->rules, &history);
    changed->outcome = OUTCOME_FAIL;
    if (passes) {
        text_add(query->hints, "if ");
        phrase_mention(query->rechecker, id, query->hints);
        end_hint(query, " had been :info and not :fail; record :fail only for what surely had no effect");
    }
    return passes;
}

/* The latest come first: those that name the failing operation's result if `related`, and else the others. */
static bool try_fails(const HintQuery *query, const Effects *whole, Operation *operations, bool related) {
    const Rechecker *rechecker = query->rechecker;
    const Operation *failing = rechecker_operation(rechecker, query->failure->failing);
    uint32_t failing_entry = index_of_call(whole->excerpt, failing->call), tried = 0;
    for (uint32_t i = (uint32_t)whole->excerpt->count;
         i-- > 0 && tried < MOST_FAILS_TRIED && rechecker_can_go_on(rechecker);) {
        const ExcerptEntry *entry = &whole->excerpt->items[i];
        if (!entry->has_failed || i == failing_entry || entry->id.object != query->failure->failing.object ||
            entry->operation.call > query->failure->time ||
            value_mentions(rechecker->values, entry->operation.input, failing->output) != related)
            continue;
        if (is_beyond_chance(whole, i, failing_entry) && try_fail(query, operations, entry->id))
            return true;
        tried++;
    }
    return false;
}

static void guess_fails(const HintQuery *query, Operation *operations) {
    Excerpt whole = {0};
    Effects effects = {0};
    if (excerpt_with_failed(query->rechecker, &whole) && find_effects(query->rechecker, &whole, &effects) &&
        !try_fails(query, &effects, operations, true))
        try_fails(query, &effects, operations, false);
    effects_free(&effects);
    ARRAY_FREE(whole);
    rechecker_recover(query->rechecker);
}

/* ---- Other options ---- */

static bool knows_every_operation(const Rules *rules, const History *history) {
    for (uint32_t i = 0; i < history->operation_count; i++)
        if (history->operations[i].outcome != OUTCOME_FAIL && !function_of(rules, &history->operations[i]))
            return false;
    return true;
}

/* Tries another --keys or --model. If the history was an error, any verdict is worth a hint. */
static bool try_reading(const HintQuery *query, const Rules *rules, const char *option, const char *name) {
    linsweep_verdict verdict = history_verdict_under(query->rechecker, rules, query->rechecker->history,
                                                     VALUE_ABSENT, query->verdict == LINSWEEP_ERROR);
    if (verdict != LINSWEEP_VALID && (verdict != LINSWEEP_INVALID || query->verdict != LINSWEEP_ERROR))
        return false;
    text_format(query->hints,
                verdict == LINSWEEP_VALID ? "it passes with --%s %s"
                                          : "it can be read with --%s %s, and is then invalid",
                option, name);
    end_hint(query, "");
    return true;
}

static void guess_reading(const HintQuery *query) {
    static const char *const key_names[] = {
        [KEYS_NONE] = "none", [KEYS_TUPLE] = "tuple", [KEYS_FIELD] = "field"};
    const Rechecker *rechecker = query->rechecker;
    Rules rules = rechecker->rules;
    if (explainer_of(&rules)->has_private_values)
        return;
    for (rules.keys = KEYS_NONE; rules.keys <= KEYS_FIELD; rules.keys++)
        if (rules.keys != query->keys)
            try_reading(query, &rules, "keys", key_names[rules.keys]);
    /* A model that knows less than the user's own would excuse most failures. */
    bool tries_models = query->verdict == LINSWEEP_ERROR || !is_user_model(rechecker->rules.model);
    for (size_t i = 0; tries_models && model_at(i); i++) {
        const Model *model = model_at(i);
        if (model != rechecker->rules.model &&
            rules_make(model, query->options, rechecker->values, &rules, NULL) == LINSWEEP_OK &&
            knows_every_operation(&rules, rechecker->history))
            try_reading(query, &rules, "model", model->info.name);
    }
}

/* Without processes there is no program order, and so nearly anything is sequentially consistent. */
static bool is_worth_trying_as_sequential(const History *history) {
    bool is_worth = history->operation_count <= LONGEST_SEQUENTIAL;
    for (uint32_t i = 0; is_worth && i < history->operation_count; i++)
        is_worth = has_process(history, &history->operations[i]);
    return is_worth;
}

static void guess_strictness(const HintQuery *query) {
    const Rechecker *rechecker = query->rechecker;
    Rules any_nil = rechecker->rules, ignoring = rechecker->rules, substep = rechecker->rules,
          sequential = rechecker->rules;
    any_nil.exact_nil_reads = ignoring.observe_failed_cas = false;
    substep.condition = CONDITION_SUBSTEP;
    sequential.condition = CONDITION_SEQUENTIAL;
    if (rechecker->rules.exact_nil_reads && begin_hint_if_passes(query, &any_nil, rechecker->history))
        end_hint(query, "with --nil-reads any, so the failure rests on a read of nil");
    if (rechecker->rules.observe_failed_cas && begin_hint_if_passes(query, &ignoring, rechecker->history))
        end_hint(query,
                 "with --failed-cas ignore, so a cas may have failed for some other reason than the value");
    if (rechecker->rules.condition != CONDITION_LINEARIZABLE)
        return;
    if (rechecker->rules.model->has_substeps && begin_hint_if_passes(query, &substep, rechecker->history))
        end_hint(query, "with --condition substep, so its operations are not atomic");
    else if (!query->only_for_task && is_worth_trying_as_sequential(rechecker->history) &&
             all_passes(query, &sequential, rechecker->history))
        end_hint(query,
                 "it is not linearizable, but it is sequentially consistent: only the order in real time "
                 "is broken");
}

/* ---- Values of the wrong type ---- */

static void guess_types(const HintQuery *query, Operation *operations) {
    History history = *query->rechecker->history;
    Rules rules = query->rechecker->rules;
    TypeEraser eraser = {.values = query->rechecker->values, .example = {VALUE_ABSENT, VALUE_ABSENT}};
    history.operations = operations;
    if (rules.initial != VALUE_ABSENT)
        rules.initial = erase_types(&eraser, rules.initial);
    for (uint32_t i = 0; i < history.operation_count && rechecker_can_go_on(query->rechecker) &&
                         rechecker_afford(query->rechecker, 0);
         i++) {
        operations[i].input = erase_types(&eraser, operations[i].input);
        operations[i].output = erase_types(&eraser, operations[i].output);
    }
    bool starts = rules.initial == VALUE_ABSENT || !rules.model->can_start_as ||
                  rules.model->can_start_as(rules.values, rules.initial);
    if (eraser_found_lookalikes(&eraser) && starts && all_passes(query, &rules, &history)) {
        text_add(query->hints, "it passes if values that differ only in type count as equal, such as ");
        quote_value(rules.values, eraser.example[0], query->hints);
        text_add(query->hints, " and ");
        quote_value(rules.values, eraser.example[1], query->hints);
        end_hint(query, "");
    }
    eraser_free(&eraser);
    rechecker_recover(query->rechecker);
}

static void guess_records(const HintQuery *query) {
    const History *history = query->rechecker->history;
    bool can_copy = rechecker_can_go_on(query->rechecker) &&
                    history->operation_count * sizeof(Operation) < rechecker_room(query->rechecker);
    Operation *operations = can_copy ? calloc(history->operation_count, sizeof *operations) : NULL;
    if (!operations)
        return;
    memcpy(operations, history->operations, history->operation_count * sizeof *operations);
    if (query->failure)
        guess_fails(query, operations);
    if (!query->only_for_task && !explainer_of(&query->rechecker->rules)->has_private_values)
        guess_types(query, operations);
    free(operations);
}

static void try_exact_nil_reads(const HintQuery *query) {
    Rules exact = query->rechecker->rules;
    bool lenient = exact.model->excuses_nil_reads && !exact.exact_nil_reads;
    exact.exact_nil_reads = true;
    Value key = query->is_all_valid ? VALUE_ABSENT : rechecker_key(query->rechecker);
    if (lenient && history_verdict_under(query->rechecker, &exact, query->rechecker->history, key, true) ==
                       LINSWEEP_INVALID)
        end_hint(query,
                 "it passes only because a read of nil matches anything, which can hide a lost write; it "
                 "fails with --nil-reads exact");
}

void find_hints(const HintQuery *query) {
    if (query->verdict == LINSWEEP_VALID) {
        try_exact_nil_reads(query);
    } else if (query->verdict == LINSWEEP_ERROR) {
        guess_reading(query);
    } else if (query->verdict == LINSWEEP_INVALID) {
        hint_at_initial(query);
        if (!query->only_for_task)
            guess_reading(query);
        guess_records(query);
        guess_strictness(query);
    }
    rechecker_require(query->rechecker, !query->hints->failed);
}
