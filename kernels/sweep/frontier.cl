/* The set of configurations, kept free of duplicates and of dominated members.
 *
 * Configurations that could dominate one another hash alike, and so lie side by side in an open hash table.
 * A cell has the hash and a signature, which rule out nearly every member without a look at it; a full
 * comparison decides. A cell names its member by a serial number that grows for the whole sweep, so those
 * left from earlier returns are below `base`, and the table needs no clearing.
 *
 * A work-item that is alone adds a newcomer at once. A team must not read what another member is writing, so
 * it takes two passes. In the first the frontier is only read, and what it does not dominate becomes a
 * candidate, in an array and a table of their own. In the second the candidates are only read, and those that
 * no other dominates join the frontier. */

static inline bool spent_no_more(const Search *s, global Configuration *a, global Configuration *b) {
    for (Word i = 0; i < s->count_words; i++) {
        /* Every field at once: a count that is too large borrows its guard bit. */
        Word guards = s->guards[i], counted = s->counted[i];
        if (((((counts_of(b)[i] & counted) | guards) - (counts_of(a)[i] & counted)) & guards) != guards)
            return false;
    }
    return true;
}

static inline bool is_no_worse(const Search *s, global Configuration *a, global Configuration *b) {
    return is_empty(either(without(a->owed, b->owed), without(a->spent, b->spent))) && spent_no_more(s, a, b);
}

static inline bool same_state(const Search *s, global Configuration *a, global Configuration *b) {
    Word difference = (a->finished ^ b->finished) | (a->holder ^ b->holder);
    for (Word i = 0; i < s->exact_words; i++)
        difference |= state_of(s, a)[i] ^ state_of(s, b)[i];
    return !difference;
}

/* A dominates B when it can do all that B can: it owes no more and has spent no more. */
static inline bool dominates(const Search *s, global Configuration *a, global Configuration *b) {
    return is_no_worse(s, a, b) && (!(s->flags & SWEEP_NO_DOMINANCE) || is_no_worse(s, b, a)) &&
           same_state(s, a, b);
}

static inline Word hash_of(const Search *s, global Configuration *c) {
    Bits hash = mix_slots((Bits)(c->holder << 1 | c->finished) << 48, both(c->owed, s->table->strict));
    global const Word *words = state_of(s, c);
    Word i = 0;
    for (; i + 1 < s->exact_words; i += 2)
        hash = mix(hash, (Bits)words[i] << 32 | words[i + 1]);
    if (i < s->exact_words)
        hash = mix(hash, words[i]);
    if (s->flags & SWEEP_NO_DOMINANCE) {
        hash = mix_slots(mix_slots(hash, c->owed), c->spent);
        for (i = 0; i < s->count_words; i++)
            hash = mix(hash, counts_of(c)[i] & s->counted[i]);
    }
    return (Word)hash;
}

/* If A dominates B, then A's signature is a subset of B's. The halves of `spent` are swapped because the low
 * slots are the ones in use. */
static inline Slots dominance_signature(global Configuration *c) {
    Slots signature = c->owed;
    for (Word i = 0; i < SLOT_WORDS; i++)
        signature.bits[i] |= c->spent.bits[i] << 32 | c->spent.bits[i] >> 32;
    return signature;
}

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

/* Gives a configuration the first free cell from a place on, while others may be doing the same. */
static inline void claim_frontier_cell(global FrontierCell *cells, Word cell_count, Word place, Word base,
                                       Word index, global Configuration *c) {
    for (Word expected = 0, seen;
         (seen = atomic_cmpxchg(&cells[place].serial, expected, base + index)) != expected;)
        if (seen < base)
            expected = seen;
        else
            place = next_frontier_cell(place, cell_count);
    fill_frontier_cell(&cells[place], c);
}

/* After the table has grown. */
static inline void relink_member(const Search *s, Word index) {
    global Configuration *c = at(s, index);
    Word cell_count = s->sweep->cell_count;
    if (!c->gone)
        claim_frontier_cell(s->cells, cell_count, first_frontier_cell(c->hash, cell_count), s->sweep->base,
                            index, c);
}

/* A member that a team expands may be retired at that very time. */
static inline bool member_is_gone(const Search *s, global Configuration *c) {
    return s->shared ? atomic_or(&c->gone, false) : c->gone;
}

/* What the members with a newcomer's hash say about it. */
typedef struct {
    bool dominated;
    Word weaker_cell; /* the first whose signature says that the newcomer may dominate it, or NONE */
    Word free_cell;
} DominanceLookup;

enum { CELLS_PER_WORK = 4 };

static inline DominanceLookup look_up_dominance(Search *s, global Configuration *c) {
    global const FrontierCell *cells = s->cells;
    Word base = s->sweep->base, cell_count = s->sweep->cell_count, hash = c->hash, looked_at = 0;
    Slots signature = dominance_signature(c);
    DominanceLookup found = {false, NONE, first_frontier_cell(hash, cell_count)};
    for (; cells[found.free_cell].serial >= base && !found.dominated; looked_at++) {
        Word place = found.free_cell;
        found.free_cell = next_frontier_cell(place, cell_count);
        if (cells[place].hash != hash)
            continue;
        if (is_empty(without(cells[place].signature, signature))) {
            s->work += 1 + s->stride / 8;
            found.dominated = dominates(s, at(s, cells[place].serial - base), c);
        }
        if (found.weaker_cell == NONE && is_empty(without(signature, cells[place].signature)))
            found.weaker_cell = place;
    }
    s->work += looked_at / CELLS_PER_WORK;
    return found;
}

/* Retires the members that a newcomer dominates, once it is sure of a place. Returns the cell of one of them,
 * or else the free one. */
static inline Word retire_dominated(Search *s, global Configuration *c, DominanceLookup found) {
    if (found.weaker_cell == NONE)
        return found.free_cell;
    Word base = s->sweep->base, cell_count = s->sweep->cell_count, vacant = found.free_cell;
    Slots signature = dominance_signature(c);
    for (Word place = found.weaker_cell; place != found.free_cell;
         place = next_frontier_cell(place, cell_count)) {
        global FrontierCell *cell = &s->cells[place];
        if (cell->hash != c->hash || !is_empty(without(signature, cell->signature)))
            continue;
        global Configuration *member = at(s, cell->serial - base);
        s->work += 1 + s->stride / 8;
        if (!dominates(s, c, member))
            continue;
        if (s->shared) {
            atomic_or(&member->gone, true);
        } else {
            member->gone = true;
            cell->hash = ~c->hash; /* so that nothing is compared with it again */
            vacant = place;
        }
    }
    return vacant;
}

static inline void note_loss(const Search *s, Loss loss) { raise_to(s, &s->sweep->lossy, loss); }

/* Where to build a configuration that may be offered. It is NULL if the table must grow first, or a team has
 * no place left for candidates, and then the step will be taken again. */
static inline global Configuration *draft(Search *s) {
    global Sweep *sweep = s->sweep;
    if (s->shared && s->draft == s->drafts_end) {
        s->draft = atomic_add(&sweep->candidate_count, sweep->candidate_run);
        s->drafts_end = s->draft + sweep->candidate_run;
    }
    if (s->shared && s->draft >= sweep->candidate_capacity)
        return 0;
    if (sweep->count + s->draft >= sweep->member_limit && sweep->member_limit < s->capacity) {
        raise_to(s, &sweep->outgrown, true);
        return 0;
    }
    return s->shared ? candidate_at(s, s->draft) : at(s, sweep->count);
}

/* After a team's first pass. */
static inline void discard_drafts(Search *s) {
    for (; s->draft < min(s->drafts_end, s->sweep->candidate_capacity); s->draft++)
        candidate_at(s, s->draft)->gone = true;
    s->draft = s->drafts_end = 0;
}

/* Adds the draft to the frontier or to the candidates, unless it is dominated or there is no room. */
static inline bool offer(Search *s, global Configuration *c) {
    global Sweep *sweep = s->sweep;
    c->hash = hash_of(s, c);
    DominanceLookup found = look_up_dominance(s, c);
    if (found.dominated)
        return false;
    /* A sweep that may lose configurations saves its last places for those that can survive the return. */
    if (sweep->count >= s->capacity - (c->finished || s->flags & SWEEP_LOSSLESS ? 0 : s->capacity / 4)) {
        note_loss(s, LOSS_NO_ROOM);
        return false;
    }
    Word vacant = retire_dominated(s, c, found);
    c->gone = false;
    if (s->shared) {
        c->free_cell = vacant;
        claim_frontier_cell(s->candidate_cells, sweep->candidate_cell_count,
                            first_frontier_cell(c->hash, sweep->candidate_cell_count), sweep->candidate_base,
                            s->draft++, c);
        return true;
    }
    s->cells[vacant].serial = sweep->base + sweep->count++;
    fill_frontier_cell(&s->cells[vacant], c);
    if (c->finished) {
        sweep->finished++;
        sweep->crashed_fewest = min(sweep->crashed_fewest, c->crashed);
    }
    return true;
}

/* Whether another candidate dominates this one. Of equal ones, that in the first cell stays. */
static inline bool is_outdone(Search *s, Word index) {
    global Configuration *c = candidate_at(s, index);
    Word base = s->sweep->candidate_base, cell_count = s->sweep->candidate_cell_count, looked_at = 0;
    Slots signature = dominance_signature(c);
    bool outdone = false, past_own_cell = false;
    for (Word place = first_frontier_cell(c->hash, cell_count);
         s->candidate_cells[place].serial >= base && !outdone;
         place = next_frontier_cell(place, cell_count), looked_at++) {
        FrontierCell cell = s->candidate_cells[place];
        if (cell.serial == base + index) {
            past_own_cell = true;
        } else if (cell.hash == c->hash && is_empty(without(cell.signature, signature))) {
            global Configuration *other = candidate_at(s, cell.serial - base);
            s->work += 1 + s->stride / 8;
            outdone = dominates(s, other, c) && !(past_own_cell && dominates(s, c, other));
        }
    }
    s->work += looked_at / CELLS_PER_WORK;
    return outdone;
}

/* Moves the best of a run of candidates to the frontier, with one update of each shared count. */
static inline void promote_run(Search *s, Word first, Word end) {
    global Sweep *sweep = s->sweep;
    Word kept = 0, finished = 0, crashed_fewest = NONE;
    for (Word i = first; i < end; i++) {
        global Configuration *c = candidate_at(s, i);
        c->gone = c->gone || is_outdone(s, i);
        kept += !c->gone;
    }
    if (!kept)
        return;
    Word index = atomic_add(&sweep->count, kept);
    if (index + kept > s->capacity)
        note_loss(s, LOSS_NO_ROOM);
    for (Word i = first; i < end && index < s->capacity; i++) {
        global Configuration *c = candidate_at(s, i), *member = at(s, index);
        if (c->gone)
            continue;
        copy_configuration(s, member, c);
        member->hash = c->hash;
        member->gone = false;
        claim_frontier_cell(s->cells, sweep->cell_count, c->free_cell, sweep->base, index++, c);
        finished += c->finished;
        crashed_fewest = min(crashed_fewest, c->finished ? c->crashed : NONE);
    }
    if (finished) {
        atomic_add(&sweep->finished, finished);
        atomic_min(&sweep->crashed_fewest, crashed_fewest);
    }
}
