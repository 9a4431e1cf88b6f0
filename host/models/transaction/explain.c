/* Each key is a cell. */
#include "models/explainer.h"
#include "models/shapes.h"
#include "models/transaction/transaction.h"

/* The micro-op must be a vector of three. */
static Effect effect_of(const Values *values, Value micro_op) {
    bool writes = micro_op_kind(values, value_item(values, micro_op, 0)) == MICRO_OP_WRITE;
    return (Effect){NONE, writes ? EFFECT_WRITES : EFFECT_NEEDS, value_item(values, micro_op, 1),
                    value_item(values, micro_op, 2)};
}

/* A read needs nothing of other transactions if it crashed, matches anything, or follows a write of its own.
 */
static void record(EffectRecorder *recorder, const Operation *operation) {
    const Rules *rules = recorder->rules;
    bool excuses_nil = rules->model->excuses_nil_reads && !rules->exact_nil_reads;
    Index *written = &recorder->scratch;
    Value micro_ops = value_used(operation);
    if (operation->outcome != OUTCOME_OK && !are_micro_ops(rules->values, micro_ops))
        return;
    for (size_t i = 0, count = value_count(rules->values, micro_ops); i < count; i++) {
        Effect effect = effect_of(rules->values, value_item(rules->values, micro_ops, i));
        if (effect.kind == EFFECT_WRITES)
            index_add(written, effect.cell);
        else if (operation->outcome != OUTCOME_OK || (excuses_nil && effect.value == VALUE_NIL) ||
                 index_find(written, effect.cell) != INDEX_MISSING)
            continue;
        record_effect(recorder, effect.kind, effect.cell, effect.value);
    }
}

static Value initial_value(const Rules *rules, Value key) {
    Value map = initial_or_nil(rules);
    for (size_t i = 0, count = value_count(rules->values, map); i < count; i += 2)
        if (value_item(rules->values, map, i) == key)
            return value_item(rules->values, map, i + 1);
    return VALUE_NIL;
}

static void quote_key_and_value(const Values *values, Effect effect, Text *text) {
    quote_value(values, effect.cell, text);
    text_add(text, " = ");
    quote_value(values, effect.value, text);
}

/* A read of the failing transaction that follows a write of its own, and returns something else. */
static bool find_internal_read(const Rules *rules, Value micro_ops, Effect *own_write) {
    enum { MOST_COMPARED = 256 };
    bool excuses_nil = rules->model->excuses_nil_reads && !rules->exact_nil_reads;
    for (size_t i = 0, count = value_count(rules->values, micro_ops); i < count; i++) {
        Effect read = effect_of(rules->values, value_item(rules->values, micro_ops, i));
        if (!is_need(read) || (excuses_nil && read.value == VALUE_NIL))
            continue;
        for (size_t j = i; j-- > 0 && j + MOST_COMPARED >= i;) {
            *own_write = effect_of(rules->values, value_item(rules->values, micro_ops, j));
            if (is_need(*own_write) || own_write->cell != read.cell)
                continue;
            if (own_write->value != read.value)
                return true;
            break;
        }
    }
    return false;
}

static void find_more_reasons(const Effects *effects, uint32_t failing, ReasonSink *sink) {
    Effect write;
    if (find_internal_read(effects->rules, effects->excerpt->items[failing].operation.output, &write))
        sink->add(sink, "it had itself written $, and then read something else", write, NULL);
}

static FailureKind find_kind(const Evidence *evidence) {
    Effect write;
    return find_internal_read(evidence->whole->rules, failing_of(evidence)->operation.output, &write)
               ? FAILURE_INTERNAL
               : FAILURE_NONE;
}

/* A map of what keys are read as before anything could have written that. Failing that, each key starts as it
 * is first read. */
static void guess_initial(const Effects *effects, Guesses *guesses) {
    Index keys = {0};
    Words pairs = {0};
    bool ok = list_unwritten_needs(effects, &pairs);
    if (ok && pairs.count)
        guesses_add(guesses, value_of_items(guesses->values, KIND_MAP, pairs.items, pairs.count));
    for (size_t i = 0; i < pairs.count; i += 2)
        index_add(&keys, pairs.items[i]);
    for (size_t i = 0; ok && i < effects->list.count; i++) {
        Effect effect = effects->list.items[i];
        if (effect.kind == EFFECT_NEEDS && index_add(&keys, effect.cell) == pairs.count / 2)
            ok = words_append(&pairs, (Word[]){effect.cell, effect.value}, 2);
    }
    if (ok && pairs.count)
        guesses_add(guesses, value_of_items(guesses->values, KIND_MAP, pairs.items, pairs.count));
    ARRAY_FREE(pairs);
    index_free(&keys);
}

static bool is_write(const Rewriter *rewriter, Value micro_op) {
    return effect_of(rewriter->values, micro_op).kind == EFFECT_WRITES;
}

static void make_blind(Rewriter *rewriter, ExcerptEntry *entry) {
    rewrite_value(entry, rewriter_filter(rewriter, entry->operation.output, is_write), CHANGE_ABRIDGED);
}

/* A key is not among the cells if all that is read of it matches anything. It can always go. */
static bool is_on_kept_key(const Rewriter *rewriter, Value micro_op) {
    Value key = effect_of(rewriter->values, micro_op).cell;
    return index_find(rewriter->cells, key) != INDEX_MISSING && rewriter_keeps_cell(rewriter, key);
}

static bool narrow(Rewriter *rewriter, ExcerptEntry *entry) {
    Value kept = rewriter_filter(rewriter, value_used(&entry->operation), is_on_kept_key);
    rewrite_value(entry, kept, CHANGE_NARROWED);
    return value_count(rewriter->values, kept) > 0;
}

const Explainer transaction_explainer = {
    .state = STATE_IS_CELLS,
    .has_many_cells = true,
    .has_transactions = true,
    .record = record,
    .initial_value = initial_value,
    .quote_effect = quote_key_and_value,
    .find_more_reasons = find_more_reasons,
    .find_kind = find_kind,
    .guess_initial = guess_initial,
    .make_blind = make_blind,
    .narrow = narrow,
};
