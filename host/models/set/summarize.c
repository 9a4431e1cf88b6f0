/* A set has a cell for each element, which is true while that is in it. */
#include "models/abridge_cells.h"
#include "models/set/set.h"

/* An operation on one element. A read of the whole set uses no cell. */
static CellAccess access_of(const Summarizing *work, const LiveOperation *live) {
    uint32_t function = function_index(work, live);
    Value element = value_used(&live->operation), answer = function == SET_F_ADD ? VALUE_TRUE : VALUE_FALSE;
    if (function == SET_F_READ ||
        (function == SET_F_CONTAINS && !value_as_pair(work->values, element, &element, &answer)))
        return (CellAccess){.kind = CELL_UNUSED};
    return (CellAccess){function == SET_F_CONTAINS ? CELL_SHOWN : CELL_OVERWRITTEN, element,
                        answer == VALUE_TRUE ? SET_F_ADD : SET_F_REMOVE, element,
                        answer != VALUE_TRUE && !value_count(work->values, initial_or_nil(work->rules))};
}

static void begin(Summarizing *work, ObjectState *state) {
    Value initial = initial_or_nil(work->rules);
    for (size_t i = 0; i < value_count(work->values, initial); i++) {
        StateCell *cell = summary_cell(work, state, value_item(work->values, initial, i));
        if (cell)
            cell->value = VALUE_TRUE;
    }
}

/* Two additions of an element leave the same in either order, and so do two removals. */
static void take_update(StateCell *cell, const LiveOperation *live, Value value) {
    bool is_certain = cell->value == value && cell->unconfirmed_since == EVENT_NEVER;
    cell_overwrite(cell, live);
    if (is_certain)
        cell->unconfirmed_since = EVENT_NEVER;
    cell->value = value;
}

static void advance(Summarizing *work, ObjectState *state, const TakenStep *steps, size_t count) {
    const LiveOperation *whole_read = NULL;
    for (size_t i = 0; i < count; i++) {
        const LiveOperation *live = &steps[i].live;
        CellAccess access = access_of(work, live);
        whole_read = access.kind == CELL_UNUSED ? live : whole_read;
        if (access.kind == CELL_UNUSED || (access.kind == CELL_SHOWN && !state->cells.count))
            continue;
        StateCell *cell = summary_cell(work, state, access.cell);
        if (cell && access.kind == CELL_SHOWN)
            cell_observe(cell, live);
        else if (cell)
            take_update(cell, live, access.function == SET_F_ADD ? VALUE_TRUE : VALUE_ABSENT);
    }
    for (size_t i = 0; whole_read && i < state->cells.count; i++)
        if (state->cells.items[i].changed_until < whole_read->call.event)
            cell_observe(&state->cells.items[i], whole_read);
}

static void resume(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                   Resumption *resumption) {
    bool reads_all = false;
    work->items.count = 0;
    for (size_t i = 0; i < next->count && !reads_all; i++) {
        if (!has_succeeded(&next->items[i]))
            continue;
        CellAccess access = access_of(work, &next->items[i]);
        reads_all = access.kind == CELL_UNUSED;
        if (access.kind == CELL_SHOWN && state_value(state, access.cell) == VALUE_TRUE)
            summary_add_item(work, access.cell);
    }
    for (size_t i = 0; reads_all && i < state->cells.count; i++)
        if (state->cells.items[i].value == VALUE_TRUE)
            summary_add_item(work, state->cells.items[i].name);
    resumption->initial = summary_of_items(work, KIND_VECTOR);
}

static uint64_t abridge(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    return abridge_cells(work, operations, cut, access_of);
}

const Summarizer set_summarizer = {.begin = begin, .advance = advance, .resume = resume, .abridge = abridge};
