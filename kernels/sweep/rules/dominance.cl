/* Dominance: of two configurations with equal state and progress, drop one that owes all that the other owes
 * and has spent all that the other has spent.
 *
 * No valid order is lost, because the other can copy each later step of the one that is dropped. A
 * configuration dominates its duplicates, and under SWEEP_NO_DOMINANCE only those. The frontier applies the
 * rule, and uses the hash and the signature below to find the few members worth a full comparison. */

static inline bool spent_no_more(const Search *s, global Configuration *a, global Configuration *b) {
    for (Word i = 0; i < s->count_words; i++)
        if (!packed_counts_at_most(counts_of(a)[i], counts_of(b)[i], s->guards[i], s->counted[i]))
            return false;
    return true;
}

static inline bool is_no_worse(const Search *s, global Configuration *a, global Configuration *b) {
    return is_empty(either(without(a->owed, b->owed), without(a->spent, b->spent))) && spent_no_more(s, a, b);
}

static inline bool same_state(const Search *s, global Configuration *a, global Configuration *b) {
    Word difference = (a->survives ^ b->survives) | (a->mid_operation ^ b->mid_operation);
    for (Word i = 0; i < s->exact_words; i++)
        difference |= state_of(s, a)[i] ^ state_of(s, b)[i];
    return !difference;
}

/* A dominates B when it can do all that B can: it owes no more and has spent no more. */
static inline bool dominates(const Search *s, global Configuration *a, global Configuration *b) {
    return is_no_worse(s, a, b) && (!(s->flags & SWEEP_NO_DOMINANCE) || is_no_worse(s, b, a)) &&
           same_state(s, a, b);
}

/* If A dominates B, their hashes are equal. So this covers only what they must agree on. That includes the
 * slots that are either owed or spent, since to owe less of those is to have spent more. */
static inline Word dominance_hash(const Search *s, global Configuration *c) {
    Bits hash = mix_slots((Bits)(c->mid_operation << 1 | c->survives) << 48,
                          both(c->owed, s->sets->owed_unless_spent));
    global const Word *words = state_of(s, c);
    Word i = 0;
    for (; i + 1 < s->exact_words; i += 2)
        hash = mix_into_hash(hash, (Bits)words[i] << 32 | words[i + 1]);
    if (i < s->exact_words)
        hash = mix_into_hash(hash, words[i]);
    if (s->flags & SWEEP_NO_DOMINANCE) {
        hash = mix_slots(mix_slots(hash, c->owed), c->spent);
        for (i = 0; i < s->count_words; i++)
            hash = mix_into_hash(hash, counts_of(c)[i] & s->counted[i]);
    }
    return (Word)hash;
}

/* If A dominates B, A's signature is a subset of B's. It is the union of `owed` and `spent`, with `spent`
 * rotated by half a word: low slots are used first, so up to 32 open operations the two do not overlap. */
static inline Slots dominance_signature(global Configuration *c) {
    Slots signature = c->owed;
    for (Word i = 0; i < SLOT_WORDS; i++)
        signature.bits[i] |= c->spent.bits[i] << 32 | c->spent.bits[i] >> 32;
    return signature;
}
