#include "models/abridge_cells.h"

typedef struct {
    uint64_t overwritten_until, changed_until; /* the latest completions of such operations */
    uint64_t anchor_call;                      /* 0 if it has no anchor */
    const LiveOperation *anchor;
    uint64_t others_until; /* the latest completion of a change that is not the anchor */
} CellSurvey;

typedef struct {
    Summarizing *work;
    DescribeCellAccess *describe;
    ARRAY(CellSurvey) cells;
} CellAbridger;

/* NULL if the operation did not succeed, or uses no cell, and without memory. */
static CellSurvey *find_cell(CellAbridger *abridger, const LiveOperation *live, CellAccess *access) {
    Summarizing *work = abridger->work;
    if (!has_succeeded(live) || (*access = abridger->describe(work, live)).kind == CELL_UNUSED)
        return NULL;
    uint32_t number = index_add(&work->indexes[0], access->cell);
    work->no_memory |= work->indexes[0].failed ||
                       (number == abridger->cells.count && !ARRAY_PUSH(abridger->cells, (CellSurvey){0}));
    return work->no_memory ? NULL : &abridger->cells.items[number];
}

/* A read that overlaps an overwrite would do as an anchor too, but it would let its value outlast that. */
static void find_anchors(CellAbridger *abridger, const LiveOperation *operations, size_t count,
                         uint64_t cut) {
    CellAccess access;
    for (const LiveOperation *live = operations; live < operations + count; live++) {
        CellSurvey *cell = find_cell(abridger, live, &access);
        if (cell && access.kind == CELL_OVERWRITTEN)
            cell->overwritten_until = MAX(cell->overwritten_until, live->completion.event);
    }
    for (const LiveOperation *live = operations; live < operations + count; live++) {
        CellSurvey *cell = find_cell(abridger, live, &access);
        if (!cell)
            continue;
        bool shows_all = access.kind == CELL_OVERWRITTEN ||
                         (access.kind == CELL_SHOWN && live->call.event > cell->overwritten_until);
        bool is_anchor = shows_all && live->completion.event < cut;
        if (is_anchor) {
            cell->anchor = live;
            cell->anchor_call = live->call.event;
            cell->others_until = cell->changed_until;
        }
        if (access.kind != CELL_SHOWN)
            cell->changed_until = MAX(cell->changed_until, live->completion.event);
        if (!is_anchor)
            cell->others_until = cell->changed_until;
    }
}

/* An anchor that leaves the initial value is not needed if no other change stays. */
static bool stays(const CellSurvey *cell, const LiveOperation *live, CellAccess access) {
    if (live == cell->anchor)
        return !access.leaves_initial || cell->others_until > cell->anchor_call;
    return access.kind != CELL_SHOWN && live->completion.event > cell->anchor_call;
}

uint64_t abridge_cells(Summarizing *work, LiveOperations *operations, uint64_t cut,
                       DescribeCellAccess *describe) {
    CellAbridger abridger = {work, describe, {0}};
    size_t count = count_called_before(operations, cut), kept = 0;
    if (!count)
        return cut;
    index_clear(&work->indexes[0]);
    find_anchors(&abridger, operations->items, count, cut);
    for (LiveOperation *live = operations->items; live < operations->items + count; live++) {
        CellAccess access;
        const CellSurvey *cell = find_cell(&abridger, live, &access);
        if (cell ? !stays(cell, live, access)
                 : !has_crashed(live) || function_of(work->rules, &live->operation)->reads_only)
            continue;
        if (cell)
            rewrite_live(live, work->rules->functions[access.function], access.value);
        operations->items[kept++] = *live;
    }
    remove_live_range(operations, kept, count);
    ARRAY_FREE(abridger.cells);
    return cut;
}
