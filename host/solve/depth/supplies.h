/* Look-ahead for a model whose actions have footprints. A version is a cell with one of its values. If a step
 * overwrites a version that some operation has yet to read, and nothing is left that could write it again,
 * that operation can never take effect. So the step leads to no order, however far off the reader is. */
#ifndef SOLVE_DEPTH_SUPPLIES_H
#define SOLVE_DEPTH_SUPPLIES_H

#include "problem/footprint.h"
#include "solve/depth/position.h"

typedef struct {
    Word readers, writers; /* that are left */
    Time due;              /* the latest of all its readers' */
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

/* Notes an item's next step. If that leaves a reader without its version, returns a time by which the reader
 * is due, and otherwise TIME_NEVER. */
static inline Time supplies_take(Supplies *supplies, Word index) {
    ItemUses *item = &supplies->items.items[index];
    Supply *versions = supplies->versions.items;
    VersionUse *uses = supplies->uses.items;
    Word step = item->steps_taken++;
    Time due = TIME_NEVER;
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
        if (lost->readers && !lost->writers && use->replaced != use->version)
            due = MIN(due, lost->due);
    }
    return due;
}

void supplies_undo(Supplies *supplies, Word index); /* the step that was noted last */

#endif
