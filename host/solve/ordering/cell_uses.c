#include "solve/ordering/cell_uses.h"

/* ---- Uses by event ---- */

/* Where an operation's steps run back to back they are one event, and a read can then follow a write of the
 * same event. Such a read is left out if it accepts that write, and otherwise accepts nothing. */
static bool add_use(CellUses *uses, EventUse use, bool follows_steps) {
    for (size_t i = uses->uses.count;
         follows_steps && use.kind < USE_WRITE && i-- > 0 && uses->uses.items[i].event == use.event;) {
        const EventUse *own = &uses->uses.items[i];
        if (own->kind == USE_WRITE && own->cell == use.cell)
            return read_accepts(&use, own->value) ||
                   ARRAY_PUSH(uses->uses, (EventUse){use.event, USE_READ, use.cell, NONE});
    }
    return ARRAY_PUSH(uses->uses, use);
}

static bool add_footprint(CellUses *uses, Ordering *ordering, const Footprint *footprint, Word first_cell,
                          bool is_atomic) {
    Word first = (Word)ordering->events.count, steps = is_atomic ? 1 : footprint->steps;
    bool ok = true;
    for (size_t i = 0; ok && i < footprint->uses.count; i++) {
        CellUse use = footprint->uses.items[i];
        ok = add_use(uses,
                     (EventUse){first + MIN(use.step, steps - 1), use.kind, first_cell + use.cell, use.value},
                     is_atomic && use.step > 0);
    }
    for (size_t i = 0; ok && i < footprint->uses.count; i++)
        if (footprint->uses.items[i].kind == USE_LOCK)
            ok = ARRAY_PUSH(uses->uses, (EventUse){first + steps - 1, USE_UNLOCK,
                                                   first_cell + footprint->uses.items[i].cell, 0});
    return ok && ordering_add_item(ordering, footprint->steps);
}

static bool add_operations(CellUses *uses, Ordering *ordering) {
    const Agenda *agenda = ordering->agenda;
    Footprint footprint = {0};
    Words first_cells = {0};
    bool ok = true;
    assert(agenda->object_count > 0);
    for (Word object = 0; ok && object < agenda->object_count; object++) {
        const Words *start = &agenda->objects[object].start;
        ok = ARRAY_PUSH(first_cells, uses->cell_count);
        for (size_t i = 0; ok && i < start->count; i++)
            ok = ARRAY_PUSH(uses->uses,
                            (EventUse){EVENT_OF_START, USE_WRITE, uses->cell_count++, start->items[i]});
    }
    for (size_t i = 0; ok && i < agenda->items.count; i++) {
        const AgendaItem *item = &agenda->items.items[i];
        const Problem *object = &agenda->objects[item->object];
        footprint.uses.count = 0;
        ok = object->footprint_of(object, item->entry->action, &footprint) &&
             add_footprint(uses, ordering, &footprint, first_cells.items[item->object], object->atomic);
        assert(!ok || footprint.steps == 1 || !item_is_optional(item));
    }
    ARRAY_FREE(footprint.uses);
    ARRAY_FREE(first_cells);
    ok = ok && uses->uses.count < NONE / 2 && ARRAY_RESIZE(uses->firsts, ordering->events.count + 1);
    for (Word event = 0, use = 0; ok && event < uses->firsts.count; event++) {
        while (use < uses->uses.count && uses->uses.items[use].event < event)
            use++;
        uses->firsts.items[event] = use;
    }
    return ok;
}

/* ---- Writes by cell and by value ---- */

static Word period_of(const CellUses *uses, const EventOrder *order, Word use, Direction side) {
    return order->nodes.items[uses->uses.items[use].event].periods[side];
}

static Word part_of(WriteGroups *groups, const Ordering *ordering, const EventUse *write, bool by_value) {
    return 2 * index_add(&groups->keys, pair_key(write->cell, by_value ? write->value : 0)) +
           event_is_optional(ordering, write->event);
}

/* A counting sort, which keeps the order of calls. */
static bool group_writes(WriteGroups *groups, const CellUses *uses, const Ordering *ordering, bool by_value) {
    const EventUse *all = uses->uses.items;
    size_t count = 0;
    for (size_t i = 0; i < uses->uses.count; i++)
        count += all[i].kind == USE_WRITE;
    if (!words_fill(&groups->starts, 2 * count + 2, 0) || !ARRAY_RESIZE(groups->writes, count) ||
        !ARRAY_RESIZE(groups->latest, count))
        return false;
    Word *starts = groups->starts.items;
    for (size_t i = 0; i < uses->uses.count; i++)
        if (all[i].kind == USE_WRITE)
            starts[part_of(groups, ordering, &all[i], by_value) + 2]++;
    for (size_t i = 1; i < groups->starts.count; i++)
        starts[i] += starts[i - 1];
    for (Word i = 0; i < uses->uses.count && !groups->keys.failed; i++)
        if (all[i].kind == USE_WRITE)
            groups->writes.items[starts[part_of(groups, ordering, &all[i], by_value) + 1]++] = i;
    for (size_t group = 0; group < groups->keys.keys.count && !groups->keys.failed; group++)
        for (Word i = starts[2 * group], latest = 0; i < starts[2 * group + 1]; i++)
            groups->latest.items[i] = latest =
                MAX(latest, period_of(uses, &ordering->order, groups->writes.items[i], LATER));
    return !groups->keys.failed;
}

/* Beside each cell's completed writes in `by_cell`: their last periods in order, each paired with the
 * greatest first period of the writes up to it. A write whose last period is before that has been
 * overwritten. */
static bool find_overwrites(CellUses *uses, const EventOrder *order) {
    const WriteGroups *groups = &uses->by_cell;
    if (!ARRAY_RESIZE(uses->overwrites, groups->writes.count))
        return false;
    uint64_t *overwrites = uses->overwrites.items;
    for (size_t cell = 0; cell < uses->cell_count; cell++) {
        Word first = groups->starts.items[2 * cell], end = groups->starts.items[2 * cell + 1];
        for (Word i = first; i < end; i++)
            overwrites[i] = pair_key(period_of(uses, order, groups->writes.items[i], LATER),
                                     period_of(uses, order, groups->writes.items[i], EARLIER));
        sort_keys(overwrites + first, end - first);
        for (Word i = first + 1; i < end; i++)
            overwrites[i] =
                pair_key((Word)(overwrites[i] >> 32), MAX((Word)overwrites[i], (Word)overwrites[i - 1]));
    }
    return true;
}

bool cell_uses_open(CellUses *uses, Ordering *ordering) {
    bool ok = add_operations(uses, ordering) && ordering_start(ordering) &&
              group_writes(&uses->by_cell, uses, ordering, false) &&
              group_writes(&uses->by_value, uses, ordering, true) && find_overwrites(uses, &ordering->order);
    ordering->order.work += 100 * uses->uses.count;
    return ok;
}

static void free_groups(WriteGroups *groups) {
    index_free(&groups->keys);
    ARRAY_FREE(groups->starts);
    ARRAY_FREE(groups->writes);
    ARRAY_FREE(groups->latest);
}

void cell_uses_close(CellUses *uses) {
    ARRAY_FREE(uses->uses);
    ARRAY_FREE(uses->firsts);
    free_groups(&uses->by_cell);
    free_groups(&uses->by_value);
    ARRAY_FREE(uses->overwrites);
}

uint64_t cell_uses_bytes(const CellUses *uses) {
    enum { BYTES_PER_WRITE = 64 };
    return uses->uses.capacity * sizeof(EventUse) + uses->firsts.count * sizeof(Word) +
           uses->overwrites.count * BYTES_PER_WRITE;
}

/* ---- Sources ---- */

/* A write of the cell whose last period is before this one is overwritten by the time of a read whose first
 * is `period`. The start's write is over before any read. */
static Word horizon_of(const CellUses *uses, Word cell, Word period) {
    Word low = uses->by_cell.starts.items[2 * (size_t)cell],
         high = uses->by_cell.starts.items[2 * (size_t)cell + 1];
    while (high - low > 1) {
        Word middle = low + (high - low) / 2;
        *(uses->overwrites.items[middle] >> 32 < period ? &low : &high) = middle;
    }
    return (Word)uses->overwrites.items[low];
}

/* The first of a group's completed writes that can be as late as a period. */
static Word first_as_late_as(const WriteGroups *groups, Word low, Word high, Word period) {
    while (low < high) {
        Word middle = low + (high - low) / 2;
        if (groups->latest.items[middle] < period)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool cell_uses_list_sources(const CellUses *uses, EventOrder *order, const EventUse *read, Words *sources) {
    const WriteGroups *groups = read->kind == USE_READ ? &uses->by_value : &uses->by_cell;
    Word group =
        read->kind == USE_READ ? index_find(&groups->keys, pair_key(read->cell, read->value)) : read->cell;
    if (group == INDEX_MISSING)
        return true;
    const Word *starts = groups->starts.items + 2 * (size_t)group;
    Word horizon = horizon_of(uses, read->cell, order->nodes.items[read->event].periods[EARLIER]);
    Word firsts[2] = {first_as_late_as(groups, starts[0], starts[1], horizon), starts[1]};
    for (Word part = 0; part < 2; part++)
        for (Word i = firsts[part]; i < starts[part + 1]; i++) {
            const EventUse *write = &uses->uses.items[groups->writes.items[i]];
            order->work += 2;
            if (must_come_before(order, read->event, write->event))
                break;
            if (order->nodes.items[write->event].periods[LATER] >= horizon && write->event != read->event &&
                read_accepts(read, write->value) && !ARRAY_PUSH(*sources, write->event))
                return false;
        }
    return true;
}
