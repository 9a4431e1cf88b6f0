#include "models/summarizer.h"

void summarizing_free(Summarizing *work) {
    ARRAY_FREE(work->items);
    for (size_t i = 0; i < LENGTH(work->indexes); i++)
        index_free(&work->indexes[i]);
}

Value summary_checked(Summarizing *work, Value made) {
    work->no_memory |= made == VALUE_ABSENT;
    return made == VALUE_ABSENT ? VALUE_NIL : made;
}

Value summary_of_items(Summarizing *work, ValueKind kind) {
    return summary_checked(work, value_of_items(work->values, kind, work->items.items, work->items.count));
}

void summary_add_item(Summarizing *work, Value item) { work->no_memory |= !ARRAY_PUSH(work->items, item); }

StateCell *summary_cell(Summarizing *work, ObjectState *state, Value name) {
    StateCell *cell = state_cell(state, name);
    work->no_memory |= !cell;
    return cell;
}

LiveOperation *resume_with(Summarizing *work, Resumption *resumption, uint32_t function, Value value) {
    LiveOperations *operations = resumption->operations;
    LiveOperation live = {.operation = {.outcome = OUTCOME_OK, .key = VALUE_ABSENT, .producer = VALUE_ABSENT},
                          .is_opening = true};
    rewrite_live(&live, function == FUNCTION_START ? work->rules->start : work->rules->functions[function],
                 value);
    work->no_memory |= !ARRAY_PUSH(*operations, live);
    return work->no_memory ? NULL : &operations->items[operations->count - 1];
}

void add_substitute(Summarizing *work, LiveOperations *substitutes, const LiveOperation *open,
                    uint32_t function, Value value) {
    Index *listed = &work->indexes[0];
    if (!substitutes->count)
        index_clear(listed);
    LiveOperation live = *open;
    rewrite_live(&live, work->rules->functions[function], value);
    bool is_new = index_add(listed, value) == substitutes->count;
    work->no_memory |= listed->failed || (is_new && !ARRAY_PUSH(*substitutes, live));
}

/* ---- Transactions ---- */

void begin_from_map(Summarizing *work, ObjectState *state) {
    Value map = initial_or_nil(work->rules);
    for (size_t i = 0; i < value_count(work->values, map); i += 2) {
        StateCell *cell = summary_cell(work, state, value_item(work->values, map, i));
        if (cell)
            cell->value = value_item(work->values, map, i + 1);
    }
}

/* Calls `visit` for each of the transaction's keys until that is true, and returns whether it was. */
static inline bool any_key(const Values *values, const LiveOperation *live, Index *keys,
                           bool (*visit)(Index *keys, Value key)) {
    Vector micro_ops, parts;
    if (!value_as_vector(values, value_used(&live->operation), &micro_ops))
        return false;
    for (size_t i = 0; i < micro_ops.count; i++)
        if (value_as_vector(values, micro_ops.items[i], &parts) && parts.count == 3 &&
            visit(keys, parts.items[1]))
            return true;
    return false;
}

static bool add_key(Index *keys, Value key) {
    index_add(keys, key);
    return keys->failed;
}

static bool has_key(Index *keys, Value key) { return index_find(keys, key) != INDEX_MISSING; }

/* The keys of the operations from `first` on. */
static Index *list_keys(Summarizing *work, const LiveOperations *operations, size_t first) {
    Index *keys = &work->indexes[0];
    index_clear(keys);
    for (size_t i = first; i < operations->count; i++)
        work->no_memory |= any_key(work->values, &operations->items[i], keys, add_key);
    return keys;
}

void resume_from_map(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                     Resumption *resumption) {
    const Index *keys = list_keys(work, next, 0);
    work->items.count = 0;
    for (size_t i = 0; i < keys->keys.count; i++) {
        Value key = (Value)keys->keys.items[i], value = state_value(state, key);
        if (value == VALUE_ABSENT)
            continue;
        summary_add_item(work, key);
        summary_add_item(work, value);
    }
    resumption->initial = summary_of_items(work, KIND_MAP);
}

/* Abridging leaves no earlier read to miss what is dropped. */
void drop_other_keys(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    size_t count = count_called_before(operations, cut), kept = 0;
    Index *keys = list_keys(work, operations, count);
    for (size_t i = 0; i < count; i++)
        if (any_key(work->values, &operations->items[i], keys, has_key))
            operations->items[kept++] = operations->items[i];
    remove_live_range(operations, kept, count);
}

bool rewrite_micro_ops(Summarizing *work, LiveOperation *live) {
    if (work->items.count)
        rewrite_live(live, live->operation.f, summary_of_items(work, KIND_VECTOR));
    return work->items.count;
}
