#include "solve/depth/supplies.h"

enum { BYTES_PER_NUMBER = 24 }; /* in an Index */

static inline Word number_version(Supplies *supplies, Word cell, Word value) {
    Word number = index_add(&supplies->numbers, pair_key(cell, value));
    supplies->versions.items[supplies->versions.count] = (Supply){0}; /* which needs no branch */
    supplies->versions.count += number == supplies->versions.count;
    return number;
}

/* An operation that need not take effect needs nothing, so its reads do not count. */
static bool add_uses(Supplies *supplies, const Position *position, Word index, Time horizon) {
    const AgendaItem *item = &position->items[index];
    const Problem *object = &position->agenda->objects[item->object];
    Footprint *footprint = &supplies->footprint;
    footprint->uses.count = 0;
    if (!object->footprint_of(object, item->entry->action, footprint) ||
        supplies->uses.count + footprint->uses.count >= NONE ||
        !ARRAY_RESERVE(supplies->uses, supplies->uses.count + footprint->uses.count) ||
        !ARRAY_RESERVE(supplies->versions, supplies->versions.count + footprint->uses.count))
        return false;
    bool needs_reads = !item_is_optional(item) && item->due <= horizon;
    for (size_t i = 0; i < footprint->uses.count; i++) {
        CellUse use = footprint->uses.items[i];
        bool writes = use.kind == USE_WRITE;
        if (!writes && !(use.kind == USE_READ && needs_reads))
            continue;
        Word cell = position->offsets.items[item->object] + use.cell;
        Word number = number_version(supplies, cell, use.value);
        Supply *version = &supplies->versions.items[number];
        version->writers += writes;
        version->readers += !writes;
        version->last_reader = MAX(version->last_reader, writes ? 0 : pair_key(item->due, index));
        supplies->uses.items[supplies->uses.count++] =
            (VersionUse){use.step, number, writes ? cell : NONE, NONE};
    }
    return true;
}

bool supplies_start(Supplies *supplies, const Position *position, Time horizon) {
    size_t count = position->agenda->items.count, cells = position->states.count;
    index_clear(&supplies->numbers);
    supplies->versions.count = supplies->uses.count = 0;
    if (!ARRAY_RESIZE(supplies->items, count + 1) || !ARRAY_RESIZE(supplies->held, cells) ||
        !ARRAY_RESERVE(supplies->versions, cells) || !ARRAY_RESERVE(supplies->uses, 1))
        return false;
    for (Word cell = 0; cell < cells; cell++)
        supplies->held.items[cell] = number_version(supplies, cell, position->states.items[cell]);
    for (size_t i = 0; i <= count; i++) {
        supplies->items.items[i] = (ItemUses){.first_use = (Word)supplies->uses.count};
        if (i < count && !add_uses(supplies, position, (Word)i, horizon))
            return false;
    }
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
           supplies->uses.count * sizeof(VersionUse) + supplies->items.count * sizeof(ItemUses);
}

void supplies_free(Supplies *supplies) {
    index_free(&supplies->numbers);
    ARRAY_FREE(supplies->versions);
    ARRAY_FREE(supplies->held);
    ARRAY_FREE(supplies->uses);
    ARRAY_FREE(supplies->items);
    ARRAY_FREE(supplies->footprint.uses);
}
