/* Order alone rules out most values. For each of the rest, the solver is asked whether the history would have
 * been valid had the failing operation returned that one. */
#include "explain/alternatives.h"

#include "explain/excerpt_task.h"

#define PROBES_SHARE 0.25 /* of the time that is left, for each */

/* Each candidate that is ruled out takes a refutation, and with substeps those are slow where many items
 * wait. */
enum { MOST_WITH_SUBSTEPS = 4 };

/* For one cell: the values that were not certainly overwritten before the failing operation began. */
static void suggest_states(const Effects *effects, uint32_t failing, Index *candidates) {
    const ExcerptEntry *observer = &effects->excerpt->items[failing], *overwriter = NULL;
    for (size_t i = 0; i < effects->list.count; i++) {
        Effect effect = effects->list.items[i];
        if (effect.kind == EFFECT_WRITES && precedes(entry_of(effects, effect), observer))
            overwriter = entry_of(effects, effect);
    }
    if (!overwriter)
        index_add(candidates, initial_value(effects->rules, VALUE_NIL));
    for (size_t i = 0; i < effects->list.count; i++) {
        Effect effect = effects->list.items[i];
        if (effect.kind == EFFECT_WRITES && effect.entry != failing &&
            !(overwriter && precedes(entry_of(effects, effect), overwriter)))
            index_add(candidates, effect.value);
    }
}

/* For a container: nil, and the items that went in more often than they came out. */
static void suggest_items(const Effects *effects, uint32_t failing, Index *candidates) {
    const Values *values = effects->rules->values;
    Value initial = initial_or_nil(effects->rules);
    size_t initial_count = value_count(values, initial), count = initial_count + effects->list.count;
    int32_t *balances = calloc(count + 1, sizeof *balances);
    Index items = {.failed = !balances};
    for (size_t i = 0; !items.failed && i < count; i++) {
        Effect effect = i < initial_count
                            ? (Effect){NONE, EFFECT_ADDS, VALUE_NIL, value_item(values, initial, i)}
                            : effects->list.items[i - initial_count];
        if (effect.entry != failing)
            balances[index_add(&items, effect.value)] +=
                (effect.kind == EFFECT_ADDS) - (effect.kind == EFFECT_REMOVES);
    }
    index_add(candidates, VALUE_NIL);
    for (size_t i = 0; i < items.keys.count; i++)
        if (balances[i] > 0)
            index_add(candidates, items.keys.items[i]);
    candidates->failed |= items.failed;
    index_free(&items);
    free(balances);
}

static int by_value(const void *a, const void *b) {
    Value first = *(const Value *)a, second = *(const Value *)b;
    return (first > second) - (first < second);
}

/* Tries the probe with each candidate as its result. A result of nil must be taken exactly; that affects no
 * other operation, since an excerpt holds no read that matches anything. */
static void try_candidates(Rechecker *rechecker, const Excerpt *prefix, uint32_t failing, Operation probe,
                           const Index *candidates, Alternatives *alternatives) {
    Rechecker exact = *rechecker;
    exact.rules.exact_nil_reads = true;
    Excerpt probed = {0};
    bool is_complete = excerpt_copy(&exact, prefix, &probed);
    probe.outcome = OUTCOME_OK;
    for (size_t i = 0; is_complete && i < candidates->keys.count; i++) {
        probe.output = (Value)candidates->keys.items[i];
        probed.items[failing].operation = probe;
        linsweep_verdict verdict = solve_excerpt(&exact, &probed, PROBES_SHARE);
        if (verdict == LINSWEEP_VALID)
            alternatives->values[alternatives->count++] = probe.output;
        is_complete = verdict == LINSWEEP_VALID || verdict == LINSWEEP_INVALID;
    }
    if (!is_complete)
        alternatives->count = 0;
    qsort(alternatives->values, alternatives->count, sizeof(Value), by_value);
    rechecker->status = exact.status;
    ARRAY_FREE(probed);
}

static bool has_needed_value(const Effects *effects, uint32_t failing, const Alternatives *alternatives) {
    for (Word i = effects->starts.items[failing]; i < effects->starts.items[failing + 1]; i++) {
        Effect effect = effects->list.items[i];
        if (effect.kind == EFFECT_NEEDS &&
            bsearch(&effect.value, alternatives->values, alternatives->count, sizeof(Value), by_value))
            return true;
    }
    return false;
}

void find_alternatives(Rechecker *rechecker, const Excerpt *prefix, uint32_t failing,
                       Alternatives *alternatives) {
    const Explainer *explainer = explainer_of(&rechecker->rules);
    Operation probe = prefix->items[failing].operation;
    Effects effects = {0};
    Index candidates = {0};
    *alternatives = (Alternatives){0};
    if (explainer->make_probe && explainer->make_probe(&rechecker->rules, &probe) &&
        find_effects(rechecker, prefix, &effects)) {
        assert(explainer->state != STATE_IS_OPAQUE && !explainer->has_many_cells);
        if (explainer->state == STATE_IS_CELLS)
            suggest_states(&effects, failing, &candidates);
        else
            suggest_items(&effects, failing, &candidates);
        if (rechecker_require(rechecker, !candidates.failed) &&
            candidates.keys.count <=
                (rechecker->rules.model->has_substeps ? MOST_WITH_SUBSTEPS : MOST_ALTERNATIVES))
            try_candidates(rechecker, prefix, failing, probe, &candidates, alternatives);
        alternatives->has_needed_value = has_needed_value(&effects, failing, alternatives);
    }
    index_free(&candidates);
    effects_free(&effects);
}
