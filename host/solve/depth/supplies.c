#include "solve/depth/supplies.h"

enum { BYTES_PER_NUMBER = 24 }; /* in an Index */

/* Lists all the items' footprints end to end. For now, `first_use` says where each begins in that list. */
static bool list_uses(Supplies *supplies, const Position *position) {
    Footprint *footprint = &supplies->footprint;
    footprint->uses.count = 0;
    for (size_t i = 0; i < position->agenda->items.count; i++) {
        const AgendaItem *item = &position->items[i];
        const Problem *object = &position->agenda->objects[item->object];
        if (!object->footprint_of(object, item->entry->action, footprint) || footprint->uses.count >= NONE)
            return false;
        supplies->items.items[i + 1].first_use = (Word)footprint->uses.count;
    }
    return true;
}

/* Keeps the uses that count. An operation that need not take effect needs nothing, so its reads do not. */
static void count_uses(Supplies *supplies, const Position *position, Time horizon) {
    ItemUses *items = supplies->items.items;
    Supply *versions = supplies->versions.items;
    VersionUse *kept = supplies->uses.items;
    Word listed = 0, kept_count = 0, count = (Word)position->agenda->items.count;
    for (Word i = 0; i < count; i++) {
        const AgendaItem *item = &position->items[i];
        bool needs_reads = !item_is_optional(item) && item->due <= horizon;
        Word first_cell = position->offsets.items[item->object];
        items[i] = (ItemUses){.first_use = kept_count};
        while (listed < items[i + 1].first_use) {
            const CellUse *use = &supplies->footprint.uses.items[listed++];
            if (use->kind != USE_WRITE && !(use->kind == USE_READ && needs_reads))
                continue;
            Word cell = first_cell + use->cell,
                 number = index_add(&supplies->numbers, pair_key(cell, use->value));
            Supply *version = &versions[number];
            if (use->kind == USE_WRITE) {
                version->writers++;
            } else {
                version->readers++;
                version->last_reader = MAX(version->last_reader, pair_key(item->due, i));
            }
            kept[kept_count++] = (VersionUse){use->step, number, use->kind == USE_WRITE ? cell : NONE, NONE};
        }
    }
    items[count] = (ItemUses){.first_use = kept_count};
}

bool supplies_start(Supplies *supplies, const Position *position, Time horizon) {
    size_t cells = position->states.count;
    index_clear(&supplies->numbers);
    if (!ARRAY_RESIZE(supplies->items, position->agenda->items.count + 1) || !list_uses(supplies, position))
        return false;
    size_t uses = supplies->footprint.uses.count;
    if (!ARRAY_RESIZE(supplies->held, cells) || !ARRAY_RESIZE(supplies->versions, cells + uses) ||
        !ARRAY_RESIZE(supplies->uses, uses + 1))
        return false;
    memset(supplies->versions.items, 0, supplies->versions.count * sizeof(Supply));
    for (Word cell = 0; cell < cells; cell++)
        supplies->held.items[cell] =
            index_add(&supplies->numbers, pair_key(cell, position->states.items[cell]));
    count_uses(supplies, position, horizon);
    return !supplies->numbers.failed;
}

/* A step writes no cell twice, so its uses can be undone in any order. */
void supplies_undo(Supplies *supplies, Word index) {
    ItemUses *item = &supplies->items.items[index];
    Supply *versions = supplies->versions.items;
    const VersionUse *uses = supplies->uses.items;
    Word step = --item->steps_taken;
    for (const VersionUse *use = uses + item[0].first_use; use < uses + item[1].first_use; use++) {
        if (use->step != step)
            continue;
        if (use->cell == NONE) {
            versions[use->version].readers++;
        } else {
            versions[use->version].writers++;
            supplies->held.items[use->cell] = use->replaced;
        }
    }
}

/* A `version` of NONE is any. */
static bool writes_to(const Supplies *supplies, Word item, Word cell, Word version) {
    for (Word i = supplies->items.items[item].first_use; i < supplies->items.items[item + 1].first_use; i++)
        if (supplies->uses.items[i].cell == cell)
            return version == NONE || supplies->uses.items[i].version == version;
    return false;
}

/* Items are in order of call, so the last to write the cell before the reader is the best to try. */
static bool is_stale(const Supplies *supplies, const Position *position, Word reader, Word version) {
    const AgendaItem *items = position->items;
    Word cell = (Word)(supplies->numbers.keys.items[version] >> 32), overwriter = NONE;
    Time written_by = 0;
    bool is_written = false;
    for (Word i = 0; i < position->agenda->items.count && items[i].call <= items[reader].due; i++) {
        if (writes_to(supplies, i, cell, version)) {
            written_by = MAX(written_by, items[i].due);
            is_written = true;
        } else if (items[i].due < items[reader].call && writes_to(supplies, i, cell, NONE)) {
            overwriter = i;
        }
    }
    return overwriter != NONE && (!is_written || written_by < items[overwriter].call);
}

bool supplies_show_stale_read(const Supplies *supplies, const Position *position, Word reader) {
    for (Word i = supplies->items.items[reader].first_use; i < supplies->items.items[reader + 1].first_use;
         i++)
        if (supplies->uses.items[i].cell == NONE &&
            is_stale(supplies, position, reader, supplies->uses.items[i].version))
            return true;
    return false;
}

uint64_t supplies_bytes(const Supplies *supplies) {
    return supplies->versions.count * (sizeof(Supply) + BYTES_PER_NUMBER) +
           supplies->uses.count * (sizeof(VersionUse) + sizeof(CellUse)) +
           supplies->items.count * sizeof(ItemUses);
}

void supplies_free(Supplies *supplies) {
    index_free(&supplies->numbers);
    ARRAY_FREE(supplies->versions);
    ARRAY_FREE(supplies->held);
    ARRAY_FREE(supplies->uses);
    ARRAY_FREE(supplies->items);
    ARRAY_FREE(supplies->footprint.uses);
}
