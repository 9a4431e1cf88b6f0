/* The set of configurations, kept free of duplicates and of dominated members.
 *
 * Configurations that could dominate one another hash alike and share a chain. The hash only finds
 * candidates: a full comparison decides. A chain's links are serial numbers that grow for the whole sweep, so
 * those left from earlier returns are below `base`, and the buckets need no clearing.
 *
 * A work-item that is alone links a newcomer at once. A team must not read what another member is writing, so
 * it appends newcomers, links them in a second phase, and compares them with one another in a third. */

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

static inline global Word *bucket_of(const Search *s, global Configuration *c) {
    return &s->buckets[c->hash & (s->sweep->bucket_count - 1)];
}

/* Where to build a configuration that may be offered. */
static inline global Configuration *draft(const Search *s) {
    return s->shared ? (global Configuration *)s->draft : at(s, s->sweep->count);
}

/* False if a member dominates the newcomer. One that is sure of a place retires those that it dominates. */
static inline bool is_new(Search *s, global Configuration *c, bool retires) {
    Word base = s->sweep->base;
    global Word *first = (global Word *)at(s, 0);
    global Word *link = bucket_of(s, c);
    while (*link >= base) {
        global Configuration *member = (global Configuration *)(first + (size_t)(*link - base) * s->stride);
        s->work++;
        if (member->hash == c->hash) {
            s->work += s->stride / 8;
            if (dominates(s, member, c))
                return false;
            if (retires && dominates(s, c, member)) {
                member->gone = true;
                *link = member->next;
                continue;
            }
        }
        link = &member->next;
    }
    return true;
}

static inline void note_loss(const Search *s, Loss loss) { raise_to(s, &s->sweep->lossy, loss); }

/* Adds the draft to the frontier, unless it is dominated or there is no room. */
static inline bool offer(Search *s, global Configuration *c) {
    global Sweep *sweep = s->sweep;
    c->hash = hash_of(s, c);
    /* A sweep that may lose configurations saves its last places for those that can survive the return. */
    Word room = s->capacity - (c->finished || s->flags & SWEEP_LOSSLESS ? 0 : s->capacity / 4);
    bool full = (s->shared ? sweep->linked : sweep->count) >= room;
    if (!is_new(s, c, !s->shared && !full))
        return false;
    if (full) {
        note_loss(s, LOSS_NO_ROOM);
        return false;
    }
    Word index = add_to(s, &sweep->count, 1);
    if (index >= s->capacity) {
        note_loss(s, LOSS_NO_ROOM);
        return false;
    }
    global Configuration *member = at(s, index);
    if (s->shared) {
        copy_configuration(s, member, c);
        member->hash = c->hash;
    } else {
        member->next = *bucket_of(s, c);
        *bucket_of(s, c) = sweep->base + index;
    }
    member->gone = false;
    if (c->finished) {
        add_to(s, &sweep->finished, 1);
        lower_to(s, &sweep->crashed_fewest, c->crashed);
    }
    return true;
}

static inline void link_newcomer(const Search *s, Word index) {
    global Configuration *c = at(s, index);
    c->next = atomic_xchg(bucket_of(s, c), s->sweep->base + index);
}

/* Of two equal newcomers, the earlier stays. */
static inline void prune_around(Search *s, Word index) {
    global Configuration *c = at(s, index);
    Word base = s->sweep->base;
    for (Word link = *bucket_of(s, c); link >= base; link = at(s, link - base)->next) {
        Word other = link - base;
        global Configuration *member = at(s, other);
        s->work++;
        if (other == index || member->hash != c->hash)
            continue;
        s->work += s->stride / 8;
        if (other < s->sweep->linked) {
            if (dominates(s, c, member))
                atomic_or(&member->gone, true);
        } else if (dominates(s, member, c) && (other < index || !dominates(s, c, member))) {
            atomic_or(&c->gone, true);
            return;
        }
    }
}
