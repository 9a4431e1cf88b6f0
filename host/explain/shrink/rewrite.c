#include "explain/shrink/rewrite.h"

bool abridge_before(Rechecker *rechecker, const Excerpt *from, size_t first, Excerpt *to) {
    const Explainer *explainer = explainer_of(&rechecker->rules);
    bool can_merge = explainer->merge_before && splits_by_object(rechecker->rules.condition);
    if (!(explainer->make_blind || can_merge) || !excerpt_copy(rechecker, from, to))
        return false;
    assert(first < from->count);
    Rewriter rewriter = {.rules = &rechecker->rules, .values = rechecker->values};
    for (size_t i = 0; i < first; i++) {
        to->items[i].wanted = false;
        if (explainer->make_blind && to->items[i].operation.outcome == OUTCOME_OK)
            explainer->make_blind(&rewriter, &to->items[i]);
    }
    bool is_abridged = !can_merge || explainer->merge_before(&rewriter, to, from->items[first].begin);
    return rechecker_require(rechecker, !rewriter.no_memory) && is_abridged;
}

bool find_cells(Rechecker *rechecker, const Effects *effects, Index *cells) {
    const Explainer *explainer = explainer_of(&rechecker->rules);
    index_clear(cells);
    for (size_t i = 0; explainer->narrow && i < effects->list.count; i++) {
        Value cell = effects->list.items[i].cell;
        if (!explainer->must_keep_cell || !explainer->must_keep_cell(&rechecker->rules, cell))
            index_add(cells, cell);
    }
    return rechecker_require(rechecker, !cells->failed);
}

bool narrow_cells(Rechecker *rechecker, const Excerpt *from, const Index *cells, size_t first, size_t end,
                  Excerpt *to) {
    const Explainer *explainer = explainer_of(&rechecker->rules);
    assert(explainer->narrow);
    Rewriter rewriter = {&rechecker->rules, rechecker->values, cells, first, end, .no_memory = false};
    to->count = 0;
    if (!excerpt_reserve(rechecker, to, from->count))
        return false;
    for (size_t i = 0; i < from->count && !rewriter.no_memory; i++) {
        ExcerptEntry entry = from->items[i];
        if (!rechecker_can_go_on(rechecker) || !rechecker_afford(rechecker, 0)) /* for the new values */
            return false;
        if (explainer->narrow(&rewriter, &entry))
            to->items[to->count++] = entry;
    }
    return rechecker_require(rechecker, !rewriter.no_memory) && rechecker->status == LINSWEEP_OK;
}
