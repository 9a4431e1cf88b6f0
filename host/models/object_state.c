#include "models/object_state.h"

#include <string.h>

enum { FEW_CELLS = 8 };

static size_t place_of(const ObjectState *state, Value name) {
    if (state->names.keys.count) {
        uint32_t place = index_find(&state->names, name);
        return place == INDEX_MISSING ? state->cells.count : place;
    }
    size_t place = 0;
    while (place < state->cells.count && state->cells.items[place].name != name)
        place++;
    return place;
}

static bool index_names(ObjectState *state) {
    for (size_t i = state->names.keys.count; i < state->cells.count; i++)
        index_add(&state->names, state->cells.items[i].name);
    return !state->names.failed;
}

StateCell *state_cell(ObjectState *state, Value name) {
    size_t place = place_of(state, name);
    if (place == state->cells.count && !ARRAY_PUSH(state->cells, new_cell(name, VALUE_ABSENT)))
        return NULL;
    bool needs_index = state->cells.count > FEW_CELLS || state->names.keys.count;
    return !needs_index || index_names(state) ? &state->cells.items[place] : NULL;
}

Value state_value(const ObjectState *state, Value name) {
    size_t place = place_of(state, name);
    return place < state->cells.count ? state->cells.items[place].value : VALUE_ABSENT;
}

bool state_copy(ObjectState *to, const ObjectState *from) {
    if (!ARRAY_RESIZE(to->cells, from->cells.count))
        return false;
    if (from->cells.count)
        memcpy(to->cells.items, from->cells.items, from->cells.count * sizeof(StateCell));
    return state_reindex(to, state_is_indexed(from));
}

void state_free(ObjectState *state) {
    ARRAY_FREE(state->cells);
    index_free(&state->names);
}

uint64_t state_unconfirmed_since(const ObjectState *state) {
    uint64_t since = EVENT_NEVER;
    for (size_t i = 0; i < state->cells.count; i++)
        since = MIN(since, state->cells.items[i].unconfirmed_since);
    return since;
}

bool state_reindex(ObjectState *state, bool is_indexed) {
    index_clear(&state->names);
    return !is_indexed || index_names(state);
}

bool state_compact(ObjectState *state) {
    size_t kept = 0;
    for (size_t i = 0; i < state->cells.count; i++) {
        StateCell cell = state->cells.items[i];
        if (cell.value != VALUE_ABSENT || cell.unconfirmed_since != EVENT_NEVER)
            state->cells.items[kept++] = cell;
    }
    if (kept == state->cells.count)
        return true;
    state->cells.count = kept;
    return state_reindex(state, state_is_indexed(state));
}

static bool overlaps_change(const StateCell *cell, const LiveOperation *live) {
    return live->call.event < cell->changed_until;
}

void cell_append(StateCell *cell, const LiveOperation *live) {
    if (overlaps_change(cell, live))
        cell->unconfirmed_since = MIN(cell->unconfirmed_since, live->call.event);
    cell->changed_until = MAX(cell->changed_until, has_crashed(live) ? 0 : live->completion.event);
}

void cell_overwrite(StateCell *cell, const LiveOperation *live) {
    cell->unconfirmed_since = EVENT_NEVER;
    cell_append(cell, live);
}

void cell_observe(StateCell *cell, const LiveOperation *live) {
    if (cell->unconfirmed_since != EVENT_NEVER)
        cell->unconfirmed_since =
            overlaps_change(cell, live) ? MAX(cell->unconfirmed_since, live->call.event) : EVENT_NEVER;
}
