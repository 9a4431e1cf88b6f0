#include "models/rewriter.h"

#include <assert.h>

bool rewriter_keeps_cell(const Rewriter *rewriter, Value cell) {
    uint32_t number = index_find(rewriter->cells, cell);
    return number < rewriter->first || number >= rewriter->end;
}

Value rewriter_filter(Rewriter *rewriter, Value collection, bool (*stays)(const Rewriter *, Value item)) {
    Values *values = rewriter->values;
    Words items = {0};
    size_t count = value_count(values, collection);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        Value item = value_item(values, collection, i);
        ok = !stays(rewriter, item) || ARRAY_PUSH(items, item);
    }
    Value result = collection;
    if (ok && items.count < count)
        result = value_of_items(values, value_kind(values, collection), items.items, items.count);
    ARRAY_FREE(items);
    rewriter->no_memory |= !ok || result == VALUE_ABSENT;
    return rewriter->no_memory ? collection : result;
}

void rewrite_value(ExcerptEntry *entry, Value value, uint8_t change) {
    if (value == value_used(&entry->operation))
        return;
    entry->operation.input = value;
    entry->operation.output = is_crashed(entry) ? VALUE_NIL : value;
    entry->changes |= change;
}

void rewrite_as_write(const Rewriter *rewriter, ExcerptEntry *entry, uint32_t function, Value value) {
    assert(entry->operation.outcome == OUTCOME_OK && function < rewriter->rules->function_count);
    entry->operation.f = rewriter->rules->functions[function];
    entry->operation.input = entry->operation.output = value;
    entry->changes |= CHANGE_ABRIDGED;
}
