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

static void add_entry_once(Summarizing *work, const ObjectState *state, Value key) {
    Index *keys = &work->indexes[0];
    size_t known = keys->keys.count;
    Value value = index_add(keys, key) == known ? state_value(state, key) : VALUE_ABSENT;
    work->no_memory |= keys->failed;
    if (value == VALUE_ABSENT)
        return;
    summary_add_item(work, key);
    summary_add_item(work, value);
}

void resume_from_map(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                     Resumption *resumption) {
    index_clear(&work->indexes[0]);
    work->items.count = 0;
    for (size_t i = 0; i < next->count; i++) {
        Vector micro_ops, parts;
        if (!value_as_vector(work->values, value_used(&next->items[i].operation), &micro_ops))
            continue;
        for (size_t j = 0; j < micro_ops.count; j++)
            if (value_as_vector(work->values, micro_ops.items[j], &parts) && parts.count == 3)
                add_entry_once(work, state, parts.items[1]);
    }
    resumption->initial = summary_of_items(work, KIND_MAP);
}

bool rewrite_micro_ops(Summarizing *work, LiveOperation *live) {
    if (work->items.count)
        rewrite_live(live, live->operation.f, summary_of_items(work, KIND_VECTOR));
    return work->items.count;
}
