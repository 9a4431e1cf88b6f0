/* In a valid order each read has a source: the last write of its cell before it, whose value it accepts. A
 * variable says that a write is a read's source. These clauses are given when the walk finds them broken:
 *
 *   - A read has a source, unless it crashed and lies after the end.
 *   - The source comes before the read.
 *   - Any other write of the cell comes before the source, or after the read.
 *   - Of two operations that lock a cell, one ends before the other locks it.
 *
 * Where written values are distinct a read has one possible source, and the rest is the polygraph of
 * Papadimitriou (The Serializability of Concurrent Database Updates, 1979). */
#include "solve/ordering/cell_uses.h"
#include "solve/ordering/choice.h"
#include "solve/ordering/rules.h"
#include "solve/ordering/tally.h"

typedef struct {
    CellUses uses;
    ARRAY(Choice) sources; /* by use, for a read: among events */

    /* As far as the walk has come. */
    Words latest, lockers; /* by cell: the use that last wrote it, and the event that has it locked or NONE */
    Words replaced;        /* by use: what it replaced in one of those */
} Cells;

/* ---- Choosing a source ---- */

static bool list_sources(void *state, Ordering *ordering, Word use) {
    const CellUses *uses = &((Cells *)state)->uses;
    const EventUse *read = &uses->uses.items[use];
    if (event_is_optional(ordering, read->event))
        ordering_allow_order(ordering, EVENT_OF_END, read->event);
    else
        ordering_rely_on(ordering, read->event);
    return cell_uses_list_sources(uses, &ordering->order, read, &ordering->options);
}

/* The nearest is best. A crashed write that is not already near is a last resort, since some later read may
 * have no other, and one that is in use far away comes last of all. */
static uint64_t cost_of_source(const void *state, const Ordering *ordering, Word use, Word source) {
    const EventOrder *order = &ordering->order;
    Word read = ((const Cells *)state)->uses.uses.items[use].event;
    uint64_t distance = distance_between(ordering, read, source);
    if (!event_is_optional(ordering, source))
        return distance;
    if (comes_before(order, EVENT_OF_END, source))
        return COST_RANK;
    uint64_t range = distance_between(ordering, bound_of(order, read, EARLIER), bound_of(order, read, LATER));
    return distance <= 2 * range ? distance : 2 * COST_RANK + distance;
}

static const Chooser source_chooser = {list_sources, cost_of_source};

/* ---- Repairs ---- */

/* A write lies between a read and its source. After the read it disturbs nothing that the walk has passed.
 * But if the source is certain, the write more likely belongs at whichever end the guess had it nearer to. */
static void allow_write_elsewhere(Ordering *ordering, Word source, Word write, Word read, bool is_certain) {
    const EventOrder *order = &ordering->order;
    bool goes_first = is_certain && first_gap(order, source, write) < first_gap(order, write, read);
    if (goes_first)
        ordering_allow_order(ordering, write, source);
    ordering_allow_order(ordering, read, write);
    if (!goes_first)
        ordering_allow_order(ordering, write, source);
}

static void repair_read(Cells *cells, Ordering *ordering, Word use) {
    const EventUse *read = &cells->uses.uses.items[use];
    Word seen = cells->uses.uses.items[cells->latest.items[read->cell]].event;
    if (ordering_try_dropping(ordering, read->event) || ordering_try_dropping(ordering, seen))
        return;
    Chosen source;
    if (!choice_find(ordering, &cells->sources.items[use], &source_chooser, use, &source))
        return;
    ordering_allow(ordering, negated(source.literal));
    if (comes_before(&ordering->order, read->event, source.option))
        ordering_allow_order(ordering, source.option, read->event);
    else
        allow_write_elsewhere(ordering, source.option, seen, read->event,
                              cells->sources.items[use].count == 1);
    ordering_require(ordering);
}

static void repair_lock(Ordering *ordering, Word holder, Word event) {
    if (ordering_try_dropping(ordering, event))
        return;
    ordering_allow_order(ordering, last_event_of(ordering, holder), event);
    ordering_allow_order(ordering, last_event_of(ordering, event), holder);
    ordering_require(ordering);
}

/* ---- The walk ---- */

/* What a use other than a read changes. */
static Word *target_of(const Cells *cells, const EventUse *use) {
    return &(use->kind == USE_WRITE ? cells->latest : cells->lockers).items[use->cell];
}

static bool take(void *state, Ordering *ordering, Word event) {
    Cells *cells = state;
    const EventUse *uses = cells->uses.uses.items;
    Word first = cells->uses.firsts.items[event], end = cells->uses.firsts.items[event + 1];
    ordering->order.work += end - first;
    for (Word i = first; i < end; i++) {
        if (uses[i].kind < USE_WRITE &&
            !read_accepts(&uses[i], uses[cells->latest.items[uses[i].cell]].value)) {
            repair_read(cells, ordering, i);
            return false;
        }
        if (uses[i].kind == USE_LOCK && *target_of(cells, &uses[i]) != NONE) {
            repair_lock(ordering, *target_of(cells, &uses[i]), event);
            return false;
        }
    }
    for (Word i = first; i < end; i++)
        if (uses[i].kind >= USE_WRITE) {
            cells->replaced.items[i] = *target_of(cells, &uses[i]);
            *target_of(cells, &uses[i]) = uses[i].kind == USE_WRITE  ? i
                                          : uses[i].kind == USE_LOCK ? event
                                                                     : NONE;
        }
    return true;
}

static void undo(void *state, Word event) {
    Cells *cells = state;
    for (Word i = cells->uses.firsts.items[event + 1]; i-- > cells->uses.firsts.items[event];)
        if (cells->uses.uses.items[i].kind >= USE_WRITE)
            *target_of(cells, &cells->uses.uses.items[i]) = cells->replaced.items[i];
}

/* A write supplies its value. An event that reads a value and writes another to that cell uses it up. */
static void count_versions(const void *state, const Ordering *ordering, Tally *tally) {
    const CellUses *all = &((const Cells *)state)->uses;
    const EventUse *uses = all->uses.items;
    Words reads = {0}; /* by cell: the latest use that read it */
    tally->no_memory = !words_fill(&reads, all->cell_count, NONE);
    for (Word i = 0; i < all->uses.count && !tally->no_memory; i++) {
        Word read = reads.items[uses[i].cell];
        if (uses[i].kind == USE_READ)
            reads.items[uses[i].cell] = i;
        if (uses[i].kind != USE_WRITE)
            continue;
        tally_supply(tally, ordering, pair_key(uses[i].cell, uses[i].value), uses[i].event);
        if (read != NONE && uses[read].event == uses[i].event && uses[read].value != uses[i].value &&
            !event_is_optional(ordering, uses[i].event))
            tally_use_up(tally, ordering, pair_key(uses[i].cell, uses[read].value), uses[i].event);
    }
    ARRAY_FREE(reads);
}

static bool open_cells(void *state, Ordering *ordering) {
    Cells *cells = state;
    if (!cell_uses_open(&cells->uses, ordering))
        return false;
    size_t count = cells->uses.uses.count;
    if (!ARRAY_RESIZE(cells->sources, count) || !ARRAY_RESIZE(cells->replaced, count) ||
        !ARRAY_RESIZE(cells->latest, cells->uses.cell_count) ||
        !words_fill(&cells->lockers, cells->uses.cell_count, NONE))
        return false;
    for (size_t i = 0; i < count; i++)
        cells->sources.items[i] = (Choice){0};
    for (Word cell = 0; cell < cells->uses.cell_count; cell++)
        cells->latest.items[cell] = cell;
    return true;
}

static uint64_t bytes_of(const void *state) {
    const Cells *cells = state;
    return cell_uses_bytes(&cells->uses) + cells->sources.count * (sizeof(Choice) + sizeof(Word));
}

static void close_cells(void *state) {
    Cells *cells = state;
    cell_uses_close(&cells->uses);
    ARRAY_FREE(cells->sources);
    ARRAY_FREE(cells->latest);
    ARRAY_FREE(cells->lockers);
    ARRAY_FREE(cells->replaced);
}

const OrderingRules cell_rules = {sizeof(Cells),  open_cells, take,       undo,
                                  count_versions, bytes_of,   close_cells};
