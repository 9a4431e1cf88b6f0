/* The footprints of an agenda's operations, by event, and the writes that each read could have seen. */
#ifndef SOLVE_ORDERING_CELL_USES_H
#define SOLVE_ORDERING_CELL_USES_H

#include "problem/footprint.h"
#include "solve/ordering/search.h"

typedef struct {
    Word event;
    Word kind;        /* a UseKind, or USE_UNLOCK */
    Word cell, value; /* the cells of all objects are numbered together */
} EventUse;

enum { USE_UNLOCK = USE_LOCK + 1 };

/* Writes in groups. Within one, those that completed come first, and each part is in order of call. */
typedef struct {
    Index keys;   /* the groups */
    Words starts; /* for group g, 2g is where it begins and 2g + 1 where its crashed writes do */
    Words writes; /* as uses */
    Words latest; /* for each completed write, the last period of any in its group up to it */
} WriteGroups;

/* Start with it zeroed. */
typedef struct {
    ARRAY(EventUse) uses; /* by event. Use c is the start's write of cell c */
    Words firsts;         /* by event, and one more: where its uses begin */
    Word cell_count;
    WriteGroups by_cell, by_value;
    ARRAY(uint64_t) overwrites; /* see find_overwrites */
} CellUses;

/* Does what the `open` of OrderingRules must. It needs closing even if it fails. */
bool cell_uses_open(CellUses *uses, Ordering *ordering);
void cell_uses_close(CellUses *uses);
uint64_t cell_uses_bytes(const CellUses *uses);

static inline bool read_accepts(const EventUse *read, Word value) {
    return (read->value == value) == (read->kind == USE_READ);
}

/* Appends the event of each write that a read accepts, and that real time allows to be the last of its cell
 * before the read. False without memory. */
bool cell_uses_list_sources(const CellUses *uses, EventOrder *order, const EventUse *read, Words *sources);

#endif
