/* Look-ahead for a model whose actions have footprints. A version is a cell with one of its values. If a step
 * overwrites a version that some operation has yet to read, and nothing is left that could write it again,
 * that operation can never take effect. So the step leads to no order, however far off the reader is. */
#ifndef SOLVE_DEPTH_SUPPLIES_H
#define SOLVE_DEPTH_SUPPLIES_H

#include "problem/footprint.h"
#include "solve/depth/position.h"

typedef struct {
    Word readers, writers; /* that are left */
    uint64_t last_reader; /* of all its readers, the one that is due last: a pair of that time and the item */
} Supply;

/* A read or a write of a version. */
typedef struct {
    Word step, version;
    Word cell;     /* that it writes, among the position's `states`; or NONE for a read */
    Word replaced; /* the version that the cell held, once it has been written */
} VersionUse;

typedef struct {
    Word first_use, steps_taken;
} ItemUses;

/* Start with it zeroed. It keeps its memory from one agenda to the next. */
typedef struct {
    Index numbers;          /* of versions */
    ARRAY(Supply) versions; /* by number */
    Words held;             /* by cell: its version */
    ARRAY(VersionUse) uses;
    ARRAY(ItemUses) items; /* and one more, where the uses end */
    Footprint footprint;   /* scratch space */
} Supplies;

/* For a position at its start. Only readers that are due by `horizon` count. False without memory. */
bool supplies_start(Supplies *supplies, const Position *position, Time horizon);
void supplies_free(Supplies *supplies);
uint64_t supplies_bytes(const Supplies *supplies);

/* Notes an item's next step. If that leaves readers without their version, returns the last reader of that
 * version, and otherwise NONE. */
static inline Word supplies_take(Supplies *supplies, Word index) {
    ItemUses *item = &supplies->items.items[index];
    Supply *versions = supplies->versions.items;
    VersionUse *uses = supplies->uses.items;
    Word step = item->steps_taken++;
    Word reader = NONE;
    for (VersionUse *use = uses + item[0].first_use; use < uses + item[1].first_use; use++) {
        if (use->step != step)
            continue;
        if (use->cell == NONE) {
            versions[use->version].readers--;
            continue;
        }
        versions[use->version].writers--;
        use->replaced = supplies->held.items[use->cell];
        supplies->held.items[use->cell] = use->version;
        const Supply *lost = &versions[use->replaced];
        if ((lost->readers != 0) & !lost->writers & (use->replaced != use->version))
            reader = MIN(reader, (Word)lost->last_reader);
    }
    return reader;
}

void supplies_undo(Supplies *supplies, Word index); /* the step that was noted last */

/* Whether an item reads a stale version: some operation overwrites its cell before the item is called, and
 * after all that could write the version in time are due. No order can then explain the item. */
bool supplies_show_stale_read(const Supplies *supplies, const Position *position, Word reader);

#endif
