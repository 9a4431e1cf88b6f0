/* Order alone rules out most values. For each of the rest, the solver is asked whether the history would have
 * been valid had the failing operation returned that one. */
#include "explain/alternatives.h"

#include "explain/footprint.h"
#include "explain/staging.h"

#define PROBES_SHARE 0.25 /* of the time that is left, for each */

/* The values not surely overwritten before the culprit began. */
static void suggest_states(const Inquiry *inquiry, const Excerpt *prefix, const Footprints *footprint,
                           uint32_t culprit, Index *candidates) {
    const Part *shield = NULL;
    for (size_t i = 0; i < footprint->touches.count; i++) {
        Touch touch = footprint->touches.items[i];
        if (touch.kind == TOUCH_WRITES && precedes(&prefix->items[touch.part], &prefix->items[culprit]))
            shield = &prefix->items[touch.part];
    }
    if (!shield)
        index_add(candidates, initial_value(inquiry, VALUE_NIL));
    for (size_t i = 0; i < footprint->touches.count; i++) {
        Touch touch = footprint->touches.items[i];
        if (touch.kind == TOUCH_WRITES && touch.part != culprit &&
            !(shield && precedes(&prefix->items[touch.part], shield)))
            index_add(candidates, touch.value);
    }
}

/* Nil, and the items that went in more often than they came out. */
static void suggest_items(const Inquiry *inquiry, const Footprints *footprint, uint32_t culprit,
                          Index *candidates) {
    Value initial = inquiry->rules.initial == VALUE_ABSENT ? VALUE_NIL : inquiry->rules.initial;
    size_t initial_count = value_count(inquiry->values, initial),
           count = initial_count + footprint->touches.count;
    int32_t *balances = calloc(count + 1, sizeof *balances);
    Index items = {.failed = !balances};
    for (size_t i = 0; !items.failed && i < count; i++) {
        Touch touch = i < initial_count
                          ? (Touch){NONE, TOUCH_ADDS, VALUE_NIL, value_item(inquiry->values, initial, i)}
                          : footprint->touches.items[i - initial_count];
        if (touch.part != culprit)
            balances[index_add(&items, touch.value)] +=
                (touch.kind == TOUCH_ADDS) - (touch.kind == TOUCH_REMOVES);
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

/* Excerpts hold no read that matches anything, so a probe for nil can be exact without affecting the others.
 */
static void probe(Inquiry *inquiry, const Excerpt *prefix, uint32_t culprit, const Index *candidates,
                  Alternatives *alternatives) {
    Inquiry exact = *inquiry;
    exact.rules.exact_nil_reads = true;
    Excerpt probed = {0};
    bool complete = excerpt_copy(&exact, prefix, &probed);
    for (size_t i = 0; complete && i < candidates->keys.count; i++) {
        Operation *operation = &probed.items[culprit].operation;
        for (uint32_t f = 0; f < exact.rules.function_count; f++)
            if (family_of(&exact.rules) == FAMILY_REGISTER && exact.rules.model->functions[f].reads_only)
                operation->f = exact.rules.functions[f];
        operation->outcome = OUTCOME_OK;
        operation->output = (Value)candidates->keys.items[i];
        linsweep_verdict verdict = solve_excerpt(&exact, &probed, PROBES_SHARE);
        if (verdict == LINSWEEP_VALID)
            alternatives->values[alternatives->count++] = operation->output;
        complete = verdict == LINSWEEP_VALID || verdict == LINSWEEP_INVALID;
    }
    alternatives->count *= complete;
    qsort(alternatives->values, alternatives->count, sizeof(Value), by_value);
    inquiry->status = exact.status;
    ARRAY_FREE(probed);
}

void find_alternatives(Inquiry *inquiry, const Excerpt *prefix, uint32_t culprit,
                       Alternatives *alternatives) {
    const Rules *rules = &inquiry->rules;
    const Operation *operation = &prefix->items[culprit].operation;
    bool of_register = family_of(rules) == FAMILY_REGISTER;
    bool takes_item = family_of(rules) == FAMILY_CONTAINER &&
                      (is_named(rules, operation, "dequeue") || is_named(rules, operation, "pop"));
    Footprints footprint = {0};
    Index candidates = {0};
    alternatives->count = 0;
    if ((of_register || takes_item) && footprint_of(inquiry, prefix, &footprint)) {
        if (of_register)
            suggest_states(inquiry, prefix, &footprint, culprit, &candidates);
        else
            suggest_items(inquiry, &footprint, culprit, &candidates);
        if (inquiry_got(inquiry, !candidates.failed) && candidates.keys.count <= MOST_ALTERNATIVES)
            probe(inquiry, prefix, culprit, &candidates, alternatives);
    }
    index_free(&candidates);
    footprint_free(&footprint);
}
