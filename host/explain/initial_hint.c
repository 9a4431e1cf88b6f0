#include "explain/initial_hint.h"

#include "base/shell.h"
#include "explain/excerpt.h"
#include "explain/variants.h"

enum { HEAVIEST_SHOWN = 2048 };

/* VALUE_ABSENT is the model's own. */
static void add_hint(const HintQuery *query, Value initial, bool is_for_all) {
    const Values *values = query->rechecker->values;
    Text edn = {0};
    begin_hint(query, is_for_all);
    if (initial == VALUE_ABSENT) {
        text_add(query->hints, "without --initial");
    } else if (is_lighter_than(values, initial, HEAVIEST_SHOWN)) {
        value_print(values, initial, &edn);
        text_add(query->hints, "with --initial ");
        add_shell_word(query->hints, text_string(&edn));
    } else {
        text_add(query->hints, "with an --initial that is too long to show: ");
        quote_value(values, initial, query->hints);
    }
    strings_end(query->hints);
    query->hints->failed |= edn.failed;
    text_free(&edn);
}

static void make_guesses(Rechecker *rechecker, Guesses *guesses) {
    const Explainer *explainer = explainer_of(&rechecker->rules);
    Excerpt whole = {0};
    Effects effects = {0};
    if (explainer->guess_initial && rechecker_can_go_on(rechecker) && excerpt_whole(rechecker, &whole) &&
        find_effects(rechecker, &whole, &effects))
        explainer->guess_initial(&effects, guesses);
    effects_free(&effects);
    ARRAY_FREE(whole);
    rechecker_recover(rechecker);
}

/* Every key starts alike, so a value that suits them all is better than one that suits only the task. */
void hint_at_initial(const HintQuery *query) {
    Rechecker *rechecker = query->rechecker;
    Rules rules = rechecker->rules;
    Value candidates[1 + MOST_INITIAL_GUESSES] = {VALUE_ABSENT};
    Guesses guesses = {.values = rechecker->values};
    make_guesses(rechecker, &guesses);
    memcpy(candidates + 1, guesses.items, sizeof guesses.items);
    bool tries_default = query->options->initial && !rules.model->default_initial;
    const Value *for_task = NULL;
    for (const Value *initial = candidates + !tries_default; initial <= candidates + guesses.count;
         initial++) {
        rules.initial = *initial;
        bool can_start = *initial == VALUE_ABSENT || !rules.model->can_start_as ||
                         rules.model->can_start_as(rules.values, *initial);
        if (!can_start || *initial == rechecker->rules.initial ||
            task_verdict_under(rechecker, &rules) != LINSWEEP_VALID)
            continue;
        if (query->is_only_task || all_passes(query, &rules, rechecker->history)) {
            add_hint(query, *initial, true);
            return;
        }
        for_task = for_task ? for_task : initial;
    }
    if (for_task)
        add_hint(query, *for_task, false);
}
