/* How work-items that share a sweep add to its frontier, with no locks and no waiting for one another.
 *
 * None of them may read a configuration that another is writing, so a superstep has two passes, with a
 * barrier or the end of a launch between them.
 *
 * 1. The frontier is only read, apart from its `removed` flags. A successor that no member dominates becomes
 *    a candidate. The candidates have an array and a hash table of their own, which this pass only fills.
 * 2. The candidates are only read. Those that no other candidate dominates are promoted: they are copied into
 *    the frontier.
 *
 * The first pass is offer_to_frontier, and the second is here. To save atomic operations, a work-item takes
 * places for candidates a run at a time, and promotes them a run at a time. */

/* Ends a work-item's first pass, by marking the places that it took and did not fill. */
static inline void discard_drafts(Search *s) {
    for (; s->draft < min(s->drafts_end, s->sweep->candidates.capacity); s->draft++)
        candidate_at(s, s->draft)->removed = true;
    s->draft = s->drafts_end = 0;
}

/* Whether another candidate dominates this one. Of duplicates, the one in the first cell stays. */
static inline bool candidate_is_dominated(Search *s, Word index) {
    global Configuration *c = candidate_at(s, index);
    Word base = s->sweep->candidates.base, cell_count = s->sweep->candidates.cell_count, looked_at = 0;
    Slots signature = dominance_signature(c);
    bool dominated = false, past_own_cell = false;
    for (Word place = first_frontier_cell(c->hash, cell_count);
         s->candidate_cells[place].serial >= base && !dominated;
         place = next_frontier_cell(place, cell_count), looked_at++) {
        FrontierCell cell = s->candidate_cells[place];
        if (cell.serial == base + index) {
            past_own_cell = true;
        } else if (cell.hash == c->hash && slots_are_subset(cell.signature, signature)) {
            global Configuration *other = candidate_at(s, cell.serial - base);
            s->work += work_of_comparison(s);
            dominated = dominates(s, other, c) && !(past_own_cell && dominates(s, c, other));
        }
    }
    KERNEL_ASSERT(dominated || past_own_cell);
    s->work += looked_at / CELLS_PER_WORK;
    return dominated;
}

/* The frontier's count can exceed its capacity here. end_shared_superstep corrects it. */
static inline void promote_run(Search *s, Word first, Word end) {
    global SweepFrontier *frontier = &s->sweep->frontier;
    Word kept = 0, survivors = 0, fewest_crashed = NONE;
    for (Word i = first; i < end; i++) {
        global Configuration *c = candidate_at(s, i);
        c->removed = c->removed || candidate_is_dominated(s, i);
        kept += !c->removed;
    }
    if (!kept)
        return;
    Word index = atomic_add(&frontier->count, kept);
    if (index + kept > s->capacity)
        note_loss(s, LOSS_NO_ROOM);
    for (Word i = first; i < end && index < s->capacity; i++) {
        global Configuration *c = candidate_at(s, i), *member = frontier_member(s, index);
        if (c->removed)
            continue;
        copy_configuration(s, member, c);
        member->hash = c->hash;
        member->removed = false;
        claim_frontier_cell(s->cells, frontier->cell_count, c->free_cell, frontier->base, index++, c);
        survivors += c->survives;
        fewest_crashed = min(fewest_crashed, c->survives ? c->crashed : NONE);
    }
    if (survivors) {
        atomic_add(&frontier->survivors, survivors);
        atomic_min(&s->sweep->crashed.fewest, fewest_crashed);
    }
}
