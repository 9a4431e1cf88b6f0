#include "follow/object_table.h"

#include "follow/packed_object.h"

enum { MOST_PACKED = 1 << 12 }; /* operations and cells; a larger object would take long to unpack */
enum { BYTES_PER_KEY = sizeof(ObjectSlot) + 40 }; /* with its place in the index, and what malloc adds */

LiveObject *object_table_find(Workspace *workspace, ObjectTable *table, Value key) {
    if (!workspace_require(workspace, ARRAY_RESERVE(table->slots, table->slots.count + 1) &&
                                          ARRAY_RESERVE(table->live, table->live.count + 1)))
        return NULL;
    uint32_t number = index_add(&table->keys, key);
    if (!workspace_require(workspace, !table->keys.failed))
        return NULL;
    ObjectSlot *slot = &table->slots.items[number];
    if (number == table->slots.count)
        table->slots.items[table->slots.count++] = (ObjectSlot){0};
    if (slot->live)
        return slot->live;
    size_t size = 0;
    slot->live =
        slot->packed ? unpack_object(workspace, slot->packed, key, &size) : live_object_new(workspace, key);
    if (!slot->live)
        return NULL;
    table->live.items[table->live.count++] = number;
    table->packed_bytes -= size;
    table->packed_nil_dependent -= slot->live->needs_nil_reads;
    free(slot->packed);
    slot->packed = NULL;
    return slot->live;
}

static bool is_worth_packing(const LiveObject *object, const Trimming *trimming) {
    const KeptOrder *order = &object->order;
    size_t size = object->abridged.operations.count + order->base.cells.count + order->steps.count;
    return object->standing == STANDING_VALID && is_idle(object, trimming) && size <= MOST_PACKED;
}

static void pack(Workspace *workspace, ObjectTable *table, ObjectSlot *slot) {
    size_t size;
    if (!(slot->packed = pack_object(workspace, slot->live, &size)))
        return;
    table->packed_bytes += size;
    table->packed_nil_dependent += slot->live->needs_nil_reads;
    live_object_free(slot->live);
    slot->live = NULL;
}

void object_table_trim(Workspace *workspace, ObjectTable *table, Trimming *trimming) {
    size_t kept = 0;
    for (size_t i = 0; i < table->live.count; i++) {
        ObjectSlot *slot = &table->slots.items[table->live.items[i]];
        if (workspace_require(workspace, true))
            trim_object(workspace, slot->live, trimming);
        if (workspace_require(workspace, true) && is_worth_packing(slot->live, trimming))
            pack(workspace, table, slot);
        if (slot->live)
            table->live.items[kept++] = table->live.items[i];
    }
    table->live.count = kept;
}

/* ---- Another table of values ---- */

static void transfer_list(Transfer *transfer, LiveOperations *operations) {
    for (size_t i = 0; i < operations->count; i++)
        transfer_operation(transfer, &operations->items[i].operation);
}

static bool transfer_state(Transfer *transfer, ObjectState *state) {
    bool is_renamed = false;
    for (size_t i = 0; i < state->cells.count; i++) {
        StateCell *cell = &state->cells.items[i];
        Value name = transfer_value(transfer, cell->name);
        is_renamed |= name != cell->name;
        cell->name = name;
        cell->value = transfer_value(transfer, cell->value);
    }
    return !is_renamed || state_reindex(state, state_is_indexed(state));
}

static bool transfer_object(Transfer *transfer, LiveObject *object) {
    KeptOrder *order = &object->order;
    object->key = transfer_value(transfer, object->key);
    LiveOperations *lists[] = {&object->finished, &object->open, &object->abridged.operations,
                               &order->unplaced, &order->spare};
    for (size_t i = 0; i < LENGTH(lists); i++)
        transfer_list(transfer, lists[i]);
    for (size_t i = 0; i < order->steps.count; i++) {
        transfer_operation(transfer, &order->steps.items[i].live.operation);
        order->steps.items[i].state = transfer_value(transfer, order->steps.items[i].state);
    }
    return transfer_state(transfer, &order->base) && transfer_state(transfer, &order->current);
}

static bool transfer_keys(Transfer *transfer, Index *keys) {
    bool is_renamed = false;
    for (size_t i = 0; i < keys->keys.count; i++)
        is_renamed |= transfer_value(transfer, (Value)keys->keys.items[i]) != keys->keys.items[i];
    if (!is_renamed)
        return true;
    Index renamed = {0};
    for (size_t i = 0; i < keys->keys.count; i++)
        index_add(&renamed, transfer_value(transfer, (Value)keys->keys.items[i]));
    index_free(keys);
    *keys = renamed;
    return !renamed.failed;
}

bool object_table_transfer(ObjectTable *table, Transfer *transfer) {
    bool ok = transfer_keys(transfer, &table->keys);
    for (size_t i = 0; ok && i < table->live.count; i++)
        ok = transfer_object(transfer, live_object_at(table, i));
    return ok;
}

uint64_t object_table_bytes(const ObjectTable *table) {
    uint64_t bytes = table->packed_bytes + table->slots.count * BYTES_PER_KEY;
    for (size_t i = 0; i < table->live.count; i++)
        bytes += live_object_bytes(live_object_at(table, i));
    return bytes;
}

void object_table_free(ObjectTable *table) {
    for (size_t i = 0; i < table->slots.count; i++) {
        live_object_free(table->slots.items[i].live);
        free(table->slots.items[i].packed);
    }
    index_free(&table->keys);
    ARRAY_FREE(table->slots);
    ARRAY_FREE(table->live);
}
