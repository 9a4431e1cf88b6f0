/* Each key is a cell, and a read needs every append of an element that it has. */
#include "models/explainer.h"
#include "models/list_append/list_append.h"
#include "models/list_append/micro_ops.h"

static void record(EffectRecorder *recorder, const Operation *operation) {
    ListOpReader reader = {.values = recorder->rules->values};
    read_list_ops(&reader, operation);
    for (size_t i = 0; i < reader.ops.count; i++) {
        ListOp op = reader.ops.items[i];
        record_effect(recorder, op.appends ? EFFECT_APPENDS : EFFECT_NEEDS, op.key, op.value);
    }
    recorder->no_memory |= reader.no_memory;
    ARRAY_FREE(reader.ops);
}

static bool is_in_list(const Values *values, Effect append, Effect read) {
    Vector list;
    list_elements(values, read.value, &list);
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i] == append.value)
            return true;
    return false;
}

static void quote_element_and_key(const Values *values, Effect effect, Text *text) {
    quote_value(values, effect.value, text);
    text_add(text, " in key ");
    quote_value(values, effect.cell, text);
}

/* An earlier append must show in a read. */
static void find_reasons(const Effects *effects, uint32_t failing, ReasonSink *sink) {
    for (Word i = effects->starts.items[failing]; i < effects->starts.items[failing + 1]; i++) {
        Effect read = effects->list.items[i];
        for (size_t j = 0; is_need(read) && j < effects->list.count && sink->has_time(sink); j++) {
            Effect append = effects->list.items[j];
            const ExcerptEntry *appender = entry_of(effects, append), *reader = entry_of(effects, read);
            if (!is_need(append) && append.cell == read.cell && appender->id.object == reader->id.object &&
                precedes(appender, reader) && !is_in_list(effects->rules->values, append, read) &&
                !sink->add(sink, "it did not read $, from @", append, &append.entry))
                return;
        }
    }
}

/* The start of a read, up to the first element that something appends. */
static Value unappended_start(Values *values, const Index *appended, Effect read) {
    Words start = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < value_count(values, read.value); i++) {
        Value element = value_item(values, read.value, i);
        if (index_find(appended, pair_key(read.cell, element)) != INDEX_MISSING)
            break;
        ok = ARRAY_PUSH(start, element);
    }
    Value list = start.count ? value_of_items(values, KIND_VECTOR, start.items, start.count) : VALUE_NIL;
    ARRAY_FREE(start);
    return ok ? list : VALUE_ABSENT;
}

static void guess_initial(const Effects *effects, Guesses *guesses) {
    Index appended = {0}, keys = {0};
    Words pairs = {0};
    const Effect *first = effects->list.items, *end = first + effects->list.count;
    for (const Effect *effect = first; effect < end; effect++)
        if (!is_need(*effect))
            index_add(&appended, pair_key(effect->cell, effect->value));
    bool ok = true;
    for (const Effect *effect = first; ok && effect < end; effect++) {
        size_t known = keys.keys.count;
        if (!is_need(*effect) || index_add(&keys, effect->cell) < known)
            continue;
        Value start = unappended_start(guesses->values, &appended, *effect);
        ok = start == VALUE_NIL || words_append(&pairs, (Word[]){effect->cell, start}, 2);
    }
    if (ok && pairs.count)
        guesses_add(guesses, value_of_items(guesses->values, KIND_MAP, pairs.items, pairs.count));
    ARRAY_FREE(pairs);
    index_free(&keys);
    index_free(&appended);
}

/* ---- Rewriting ---- */

static bool is_on_kept_key(const Rewriter *rewriter, Value micro_op) {
    Value key = value_item(rewriter->values, micro_op, 1);
    return index_find(rewriter->cells, key) != INDEX_MISSING && rewriter_keeps_cell(rewriter, key);
}

static bool narrow(Rewriter *rewriter, ExcerptEntry *entry) {
    Value kept = rewriter_filter(rewriter, value_used(&entry->operation), is_on_kept_key);
    rewrite_value(entry, kept, CHANGE_NARROWED);
    return value_count(rewriter->values, kept) > 0;
}

/* A read, with only the initial list and the elements that are kept. */
static Value project_read(Rewriter *rewriter, Value micro_op, uint32_t cell, Kept kept) {
    Values *values = rewriter->values;
    Value key = value_item(values, micro_op, 1), list = value_item(values, micro_op, 2);
    size_t count = value_count(values, list),
           initial = value_count(values, initial_list(rewriter->rules, key));
    Words elements = {0};
    for (size_t i = 0; i < count; i++) {
        Value element = value_item(values, list, i);
        if (i < initial || index_find(kept.values, pair_key(cell, element)) != INDEX_MISSING)
            rewriter->no_memory |= !ARRAY_PUSH(elements, element);
    }
    if (elements.count < count)
        list = value_of_items(values, KIND_VECTOR, elements.items, elements.count);
    ARRAY_FREE(elements);
    return value_of_items(values, KIND_VECTOR, (Value[]){value_item(values, micro_op, 0), key, list}, 3);
}

static void project(Rewriter *rewriter, ExcerptEntry *entry, Kept kept) {
    Values *values = rewriter->values;
    Value whole = value_used(&entry->operation);
    ListOpReader reader = {.values = values};
    Words ops = {0};
    for (size_t i = 0; i < value_count(values, whole); i++) {
        Value micro_op = value_item(values, whole, i);
        ListOp op;
        uint32_t cell = read_list_op(&reader, micro_op, &op)
                            ? index_find(kept.cells, pair_key(entry->id.object, op.key))
                            : INDEX_MISSING;
        if (cell == INDEX_MISSING)
            continue;
        if (!op.appends && entry->operation.outcome == OUTCOME_OK)
            micro_op = project_read(rewriter, micro_op, cell, kept);
        rewriter->no_memory |= !ARRAY_PUSH(ops, micro_op);
    }
    Value projected = value_of_items(values, KIND_VECTOR, ops.items, ops.count);
    rewriter->no_memory |= projected == VALUE_ABSENT;
    if (!rewriter->no_memory)
        rewrite_value(entry, projected, CHANGE_NARROWED);
    ARRAY_FREE(ops);
}

const Explainer list_append_explainer = {
    .state = STATE_IS_CELLS,
    .has_many_cells = true,
    .has_transactions = true,
    .record = record,
    .initial_value = initial_list,
    .could_supply = is_in_list,
    .quote_effect = quote_element_and_key,
    .find_reasons = find_reasons,
    .dependency_patterns = {[DEPENDENCY_WW] =
                                "{0} appended {earlier} to key {key} before {1} appended {later}",
                            [DEPENDENCY_WR] = "{0} appended {earlier} to key {key}, and {1} read it",
                            [DEPENDENCY_RW] = "{0} read key {key} without {later}, which {1} appended"},
    .guess_initial = guess_initial,
    .narrow = narrow,
    .project = project,
};
