/* The state of a FIFO queue or a stack has a cell for each item, in order, and that of a priority queue the
 * same as a binary heap.
 *
 * An unordered queue has a cell for each value, with its number of copies. Which item a crashed removal took
 * is left open: the item stays, and the cell named nil counts the removal as one that may yet take effect. It
 * is spent only when the queue is next found empty. */
#include "models/abridge_items.h"
#include "models/container/container.h"
#include "models/container/operands.h"

#include <assert.h>
#include <string.h>

static ItemAccess access_of(const Summarizing *work, const LiveOperation *live) {
    uint32_t function = function_index(work, live);
    ItemAccess access = {ITEMS_REMOVED, live_value(work, live), function == CONTAINER_F_DRAIN, false};
    if (function == CONTAINER_F_ADD)
        access.kind = ITEMS_ADDED;
    else if (function != CONTAINER_F_PEEK && has_crashed(live))
        access.kind = ITEMS_UNKNOWN;
    else if (function == CONTAINER_F_PEEK || access.items == VALUE_NIL)
        access.kind = ITEMS_SEEN;
    return access;
}

/* What one step does. A drain's last finds the queue empty. */
static ItemAccess access_of_step(const Summarizing *work, const TakenStep *step, bool *finds_empty) {
    ItemAccess access = access_of(work, &step->live);
    if (access.kind == ITEMS_REMOVED && access.is_vector) {
        bool takes = step->substep < value_count(work->values, access.items);
        access.kind = takes ? ITEMS_REMOVED : ITEMS_SEEN;
        access.items = takes ? value_item(work->values, access.items, step->substep) : VALUE_NIL;
    }
    *finds_empty = access.kind == ITEMS_SEEN && access.items == VALUE_NIL && has_succeeded(&step->live);
    return access;
}

/* ---- Priority queues ---- */

static int64_t priority_at(const Summarizing *work, const ObjectState *state, size_t place) {
    return value_as_integer(work->values, state->cells.items[place].value);
}

static void swap_cells(ObjectState *state, size_t a, size_t b) {
    StateCell held = state->cells.items[a];
    state->cells.items[a] = state->cells.items[b];
    state->cells.items[b] = held;
}

static void raise_last(const Summarizing *work, ObjectState *state) {
    for (size_t place = state->cells.count - 1;
         place && priority_at(work, state, place) < priority_at(work, state, (place - 1) / 2);
         place = (place - 1) / 2)
        swap_cells(state, place, (place - 1) / 2);
}

static void remove_least(const Summarizing *work, ObjectState *state) {
    swap_cells(state, 0, --state->cells.count);
    for (size_t place = 0, child; (child = 2 * place + 1) < state->cells.count; place = child) {
        child += child + 1 < state->cells.count &&
                 priority_at(work, state, child + 1) < priority_at(work, state, child);
        if (priority_at(work, state, place) <= priority_at(work, state, child))
            break;
        swap_cells(state, place, child);
    }
}

/* ---- Unordered queues ---- */

static uint32_t copies_in(const StateCell *cell) {
    return cell->value == VALUE_ABSENT ? 0 : cell->value & PAYLOAD_MASK;
}

static void add_copies(Summarizing *work, ObjectState *state, Value name, int64_t more) {
    StateCell *cell = summary_cell(work, state, name);
    if (!cell)
        return;
    int64_t copies = copies_in(cell) + more;
    assert(copies >= 0);
    cell->value = copies ? value_natural((uint32_t)copies) : VALUE_ABSENT;
}

static void spend_crashed_removals(Summarizing *work, ObjectState *state) {
    int64_t left = 0;
    for (size_t i = 0; i < state->cells.count; i++) {
        const StateCell *cell = &state->cells.items[i];
        left += cell->name == VALUE_NIL ? copies_in(cell) : -(int64_t)copies_in(cell);
    }
    state->cells.count = 0;
    index_clear(&state->names);
    add_copies(work, state, VALUE_NIL, left);
}

/* ---- All four ---- */

/* `live` is NULL for an initial item. `first` is the place of the first cell that is in use. */
static void add_item(Summarizing *work, ObjectState *state, size_t first, Value item,
                     const LiveOperation *live) {
    Word discipline = work->rules->model->variant;
    if (discipline == DISCIPLINE_UNORDERED) {
        add_copies(work, state, item, 1);
        return;
    }
    StateCell cell = new_cell(VALUE_NIL, item);
    if (live && discipline != DISCIPLINE_PRIORITY) {
        if (state->cells.count > first)
            cell.changed_until = state->cells.items[state->cells.count - 1].changed_until;
        cell_append(&cell, live);
    }
    work->no_memory |= !ARRAY_PUSH(state->cells, cell);
    if (discipline == DISCIPLINE_PRIORITY && !work->no_memory)
        raise_last(work, state);
}

static void begin(Summarizing *work, ObjectState *state) {
    Value initial = initial_or_nil(work->rules);
    for (size_t i = 0; i < value_count(work->values, initial); i++)
        add_item(work, state, 0, value_item(work->values, initial, i), NULL);
}

static void advance(Summarizing *work, ObjectState *state, const TakenStep *steps, size_t count) {
    Word discipline = work->rules->model->variant;
    size_t first = 0;
    for (size_t i = 0; i < count && !work->no_memory; i++) {
        bool finds_empty;
        ItemAccess access = access_of_step(work, &steps[i], &finds_empty);
        bool is_known = access.kind == ITEMS_REMOVED, removes = is_known || access.kind == ITEMS_UNKNOWN;
        assert(!removes || state->cells.count > first);
        if (access.kind == ITEMS_ADDED)
            add_item(work, state, first, access.items, &steps[i].live);
        else if (discipline == DISCIPLINE_UNORDERED && finds_empty)
            spend_crashed_removals(work, state);
        else if (discipline == DISCIPLINE_UNORDERED && removes)
            add_copies(work, state, is_known ? access.items : VALUE_NIL, is_known ? -1 : 1);
        else if (discipline == DISCIPLINE_PRIORITY && removes)
            remove_least(work, state);
        else if (discipline == DISCIPLINE_STACK)
            state->cells.count -= removes;
        else
            first += removes;
    }
    state->cells.count -= first;
    if (first)
        memmove(state->cells.items, state->cells.items + first, state->cells.count * sizeof(StateCell));
}

static void resume(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                   Resumption *resumption) {
    (void)next;
    bool is_unordered = work->rules->model->variant == DISCIPLINE_UNORDERED;
    work->items.count = 0;
    for (size_t i = 0; i < state->cells.count; i++) {
        const StateCell *cell = &state->cells.items[i];
        for (uint32_t copy = 0; copy < (is_unordered ? copies_in(cell) : 1); copy++) {
            LiveOperation *removal;
            if (!is_unordered || cell->name != VALUE_NIL)
                summary_add_item(work, is_unordered ? cell->name : cell->value);
            else if ((removal = resume_with(work, resumption, CONTAINER_F_REMOVE, VALUE_NIL)))
                weaken_live(removal, VALUE_NIL);
        }
    }
    resumption->initial = summary_of_items(work, KIND_VECTOR);
}

static uint64_t abridge(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    return abridge_items(work, operations, cut, access_of);
}

/* To add an item that no result shows is of no use. */
static void list_substitutes(Summarizing *work, const LiveOperations *operations, const LiveOperation *open,
                             LiveOperations *substitutes) {
    for (size_t i = operations->count; i-- > 0;) {
        const LiveOperation *live = &operations->items[i];
        if (!has_succeeded(live) || succeeded_before(live, open->call.event))
            continue;
        ItemAccess access = access_of(work, live);
        size_t count = access.is_vector ? value_count(work->values, access.items) : access.items != VALUE_NIL;
        for (size_t j = 0; access.kind != ITEMS_ADDED && j < count; j++)
            add_substitute(work, substitutes, open, CONTAINER_F_ADD,
                           access.is_vector ? value_item(work->values, access.items, j) : access.items);
    }
    add_substitute(work, substitutes, open, CONTAINER_F_ADD, open->operation.input);
}

const Summarizer container_summarizer = {.begin = begin,
                                         .advance = advance,
                                         .resume = resume,
                                         .abridge = abridge,
                                         .list_substitutes = list_substitutes};
