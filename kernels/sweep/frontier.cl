/* The frontier: the configurations at the current return, as an array with a hash table over it.
 *
 * Between supersteps, no live member dominates another, and so none is a duplicate. A member is live until it
 * is marked as removed. It then keeps its place in the array, and may keep its cell and go on excluding
 * newcomers. That is sound: either a configuration that dominates it has been added, or a loss has been
 * noted.
 *
 * Configurations that could dominate one another hash alike, so with linear probing they lie in one run of
 * cells. A cell has the hash and a signature, which rule out nearly every member without a look at it; a full
 * comparison decides. A cell names its member by a serial number, which is `base` plus the member's index.
 * The base grows at each return, so that cells left from earlier returns count as free and need no clearing.
 *
 * A work-item that is alone adds a newcomer at once. Those that share a sweep go through candidates.cl. */

/* Scales the hash to the table, which need not have a power of two of cells. */
static inline Word first_frontier_cell(Word hash, Word cell_count) {
    return (Word)((Bits)hash * cell_count >> 32);
}

static inline Word next_frontier_cell(Word cell, Word cell_count) {
    return cell + 1 == cell_count ? 0 : cell + 1;
}

static inline void fill_frontier_cell(global FrontierCell *cell, global Configuration *c) {
    cell->hash = c->hash;
    cell->signature = dominance_signature(c);
}

/* Gives a configuration the first free cell from a place on, while other work-items may be doing the same. A
 * free cell may hold any serial number below the base, so the first exchange can fail only to learn which. */
static inline void claim_frontier_cell(global FrontierCell *cells, Word cell_count, Word place, Word base,
                                       Word index, global Configuration *c) {
    KERNEL_ASSERT(place < cell_count && index + 1 < cell_count);
    KERNEL_ASSERT(base > 0 && base + index >= base);
    for (Word expected = 0, seen;
         (seen = atomic_cmpxchg(&cells[place].serial, expected, base + index)) != expected;)
        if (seen < base)
            expected = seen;
        else
            place = next_frontier_cell(place, cell_count);
    fill_frontier_cell(&cells[place], c);
}

/* Enters a member in the table, after the table has grown. */
static inline void relink_member(const Search *s, Word index) {
    global const SweepFrontier *frontier = &s->sweep->frontier;
    global Configuration *c = frontier_member(s, index);
    if (!c->removed)
        claim_frontier_cell(s->cells, frontier->cell_count,
                            first_frontier_cell(c->hash, frontier->cell_count), frontier->base, index, c);
}

/* In a shared sweep, another work-item may be removing the member at this very time. */
static inline bool member_is_removed(const Search *s, global Configuration *c) {
    return s->is_shared ? atomic_or(&c->removed, false) : c->removed;
}

/* The work that is counted for reading cells, and for one full comparison. */
enum { CELLS_PER_WORK = 4 };
static inline Word work_of_comparison(const Search *s) { return 1 + s->stride / 8; }

/* What the members with a newcomer's hash say about it. The cells mean nothing if it is dominated. */
typedef struct {
    bool dominated;
    Word weaker_cell; /* the first whose signature says that the newcomer may dominate it, or NONE */
    Word free_cell;   /* the one that ends the run */
} DominanceLookup;

static inline DominanceLookup look_up_dominance(Search *s, global Configuration *c) {
    global const FrontierCell *cells = s->cells;
    Word base = s->sweep->frontier.base, cell_count = s->sweep->frontier.cell_count;
    Word hash = c->hash, looked_at = 0;
    Slots signature = dominance_signature(c);
    DominanceLookup found = {false, NONE, first_frontier_cell(hash, cell_count)};
    for (; cells[found.free_cell].serial >= base && !found.dominated; looked_at++) {
        Word place = found.free_cell;
        KERNEL_ASSERT(cells[place].serial - base < s->sweep->frontier.count);
        found.free_cell = next_frontier_cell(place, cell_count);
        if (cells[place].hash != hash)
            continue;
        if (slots_are_subset(cells[place].signature, signature)) {
            s->work += work_of_comparison(s);
            found.dominated = dominates(s, frontier_member(s, cells[place].serial - base), c);
        }
        if (found.weaker_cell == NONE && slots_are_subset(signature, cells[place].signature))
            found.weaker_cell = place;
    }
    s->work += looked_at / CELLS_PER_WORK;
    return found;
}

/* Removes the members that a newcomer dominates, and returns a cell for the newcomer. A work-item that is
 * alone reuses the cell of a removed member. In a shared sweep others are reading the cells, so they are left
 * as they are. */
static inline Word remove_dominated_members(Search *s, global Configuration *c, DominanceLookup found) {
    if (found.weaker_cell == NONE)
        return found.free_cell;
    Word base = s->sweep->frontier.base, cell_count = s->sweep->frontier.cell_count, vacant = found.free_cell;
    Slots signature = dominance_signature(c);
    for (Word place = found.weaker_cell; place != found.free_cell;
         place = next_frontier_cell(place, cell_count)) {
        global FrontierCell *cell = &s->cells[place];
        if (cell->hash != c->hash || !slots_are_subset(signature, cell->signature))
            continue;
        global Configuration *member = frontier_member(s, cell->serial - base);
        s->work += work_of_comparison(s);
        if (!dominates(s, c, member))
            continue;
        if (s->is_shared) {
            atomic_or(&member->removed, true);
        } else {
            member->removed = true;
            cell->hash = ~c->hash; /* so that nothing is compared with it again */
            vacant = place;
        }
    }
    return vacant;
}

/* Returns a draft: a place in which to build a configuration that may then be offered. Unless the offer is
 * accepted, the next draft is the same place. Returns NULL if the hash table must grow first, or if there is
 * no place left for candidates; in both cases the superstep will be run again. */
static inline global Configuration *draft_configuration(Search *s) {
    global SweepFrontier *frontier = &s->sweep->frontier;
    global SweepCandidates *candidates = &s->sweep->candidates;
    if (s->is_shared && s->draft == s->drafts_end) {
        s->draft = atomic_add(&candidates->count, candidates->run);
        s->drafts_end = s->draft + candidates->run;
    }
    if (s->is_shared && s->draft >= candidates->capacity)
        return 0;
    if (frontier->count + s->draft >= frontier->member_limit && frontier->member_limit < s->capacity) {
        raise_to(s, &frontier->outgrown, true);
        return 0;
    }
    return s->is_shared ? candidate_at(s, s->draft) : frontier_member(s, frontier->count);
}

/* A sweep that may lose configurations saves the last quarter of its places for survivors. */
static inline bool frontier_has_room_for(const Search *s, global Configuration *c) {
    Word saved = c->survives || s->flags & SWEEP_LOSSLESS ? 0 : s->capacity / 4;
    return s->sweep->frontier.count < s->capacity - saved;
}

/* Adds the draft to the frontier, or in a shared sweep to the candidates. False if it is dominated, or there
 * is no room. */
static inline bool offer_to_frontier(Search *s, global Configuration *c) {
    global Sweep *sweep = s->sweep;
    c->hash = dominance_hash(s, c);
    DominanceLookup found = look_up_dominance(s, c);
    if (found.dominated)
        return false;
    if (!frontier_has_room_for(s, c)) {
        note_loss(s, LOSS_NO_ROOM);
        return false;
    }
    Word vacant = remove_dominated_members(s, c, found);
    c->removed = false;
    if (s->is_shared) {
        Word cell_count = sweep->candidates.cell_count;
        c->free_cell = vacant;
        claim_frontier_cell(s->candidate_cells, cell_count, first_frontier_cell(c->hash, cell_count),
                            sweep->candidates.base, s->draft++, c);
        return true;
    }
    KERNEL_ASSERT(sweep->frontier.count < sweep->frontier.member_limit);
    s->cells[vacant].serial = sweep->frontier.base + sweep->frontier.count++;
    fill_frontier_cell(&s->cells[vacant], c);
    if (c->survives) {
        sweep->frontier.survivors++;
        sweep->crashed.fewest = min(sweep->crashed.fewest, c->crashed);
    }
    return true;
}
