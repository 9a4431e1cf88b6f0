/* Sets of slots, as SLOT_WORDS words of 64 bits. A program is compiled with 1 word or with 4. */

typedef struct {
    Bits bits[SLOT_WORDS];
} Slots;

static inline Slots no_slots(void) {
    Slots none = {{0}};
    return none;
}

/* Every word is written, so that the set is never indexed by a variable and can stay in registers. */
static inline Slots only(Word slot) {
    KERNEL_ASSERT(slot < SLOT_WORDS * SLOTS_PER_WORD);
    Slots set;
    for (Word i = 0; i < SLOT_WORDS; i++)
        set.bits[i] = (Bits)(SLOT_WORDS == 1 || slot / SLOTS_PER_WORD == i) << slot % SLOTS_PER_WORD;
    return set;
}

static inline Slots both(Slots a, Slots b) {
    for (Word i = 0; i < SLOT_WORDS; i++)
        a.bits[i] &= b.bits[i];
    return a;
}

static inline Slots either(Slots a, Slots b) {
    for (Word i = 0; i < SLOT_WORDS; i++)
        a.bits[i] |= b.bits[i];
    return a;
}

static inline Slots without(Slots a, Slots b) {
    for (Word i = 0; i < SLOT_WORDS; i++)
        a.bits[i] &= ~b.bits[i];
    return a;
}

static inline bool is_empty(Slots set) {
    Bits any = 0;
    for (Word i = 0; i < SLOT_WORDS; i++)
        any |= set.bits[i];
    return !any;
}

static inline bool overlap(Slots a, Slots b) { return !is_empty(both(a, b)); }
static inline bool has(Slots set, Word slot) { return overlap(set, only(slot)); }

static inline bool slots_are_subset(Slots a, Slots b) { return is_empty(without(a, b)); }

static inline void set_slot_membership(global Slots *set, Word slot, bool is_member) {
    *set = is_member ? either(*set, only(slot)) : without(*set, only(slot));
}

static inline Word size_of(Slots set) {
    Word size = 0;
    for (Word i = 0; i < SLOT_WORDS; i++)
        size += (Word)popcount(set.bits[i]);
    return size;
}

/* Removes and returns the lowest slot, or NONE. */
static inline Word take_first(Slots *set) {
    for (Word i = 0; i < SLOT_WORDS; i++) {
        Bits bits = set->bits[i];
        if (bits) {
            set->bits[i] = bits & (bits - 1);
            return i * SLOTS_PER_WORD + lowest_bit(bits);
        }
    }
    return NONE;
}

static inline Bits mix_into_hash(Bits hash, Bits more) {
    hash = (hash ^ more) * 0x9e3779b97f4a7c15UL;
    return hash ^ hash >> 32;
}

static inline Bits mix_slots(Bits hash, Slots set) {
    for (Word i = 0; i < SLOT_WORDS; i++)
        hash = mix_into_hash(hash, set.bits[i]);
    return hash;
}
