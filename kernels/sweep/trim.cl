/* Narrowing: keeping only the best few configurations. What is best is a guess, and no verdict rests on it,
 * since a sweep that has dropped anything can only prove a history valid.
 *
 * The cut-off is found by radix selection, which a team can share: tally the scores in a few bins, and look
 * again inside the bin where the room runs out. */

enum { TIE_BITS = 10, COST_BITS = 18, MOST_EXTRA_CRASHED = 15 };
/* An owed write is easily placed, and an owed conditional update is not. */
enum { COST_OWED_STRICT = 4, COST_OWED_READ = 2, COST_OWED_HIDEABLE = 1, COST_SPENT_HIDEABLE = 2 };

/* Under sequential consistency: favours processes that are far along, and level with one another. */
static inline Word cost_of_processes(const Search *s, global Configuration *c) {
    Word left = 0, ahead = 0, behind = NONE;
    Slots open = s->table->open;
    for (Word slot = take_first(&open); slot != NONE; slot = take_first(&open)) {
        Action action = s->slots[slot].action;
        if (action.traits & TRAIT_SEQUENCE) {
            Word to_do = action.b - state_of(s, c)[action.f];
            left += to_do;
            ahead = max(ahead, to_do);
            behind = min(behind, to_do);
        }
    }
    return left ? left + 2 * (ahead - behind) : 0;
}

/* Lower is better. */
static inline Word score_of(const Search *s, global Configuration *c) {
    global const Table *table = s->table;
    Word cost = COST_OWED_STRICT * size_of(both(c->owed, table->strict)) +
                COST_OWED_READ * size_of(both(c->owed, table->reads)) +
                COST_OWED_HIDEABLE * size_of(both(c->owed, table->hideable)) +
                COST_SPENT_HIDEABLE * size_of(both(c->spent, table->hideable));
#ifndef MODEL_TRANSITIONS
    cost += cost_of_processes(s, c);
#endif
    Bits tie = mix_slots(mix_slots(c->hash, c->owed), c->spent);
    for (Word i = 0; i < s->count_words; i++)
        tie = mix(tie, counts_of(c)[i]);
    Word crashed = min(c->crashed - s->sweep->crashed_floor, (Word)MOST_EXTRA_CRASHED);
    return (crashed << COST_BITS | min(cost, (1U << COST_BITS) - 1)) << TIE_BITS |
           ((Word)tie & ((1U << TIE_BITS) - 1));
}

static inline bool is_being_trimmed(const Search *s, global Configuration *c) {
    return !c->gone && c->finished == s->sweep->trimming_finished;
}

static inline void tally(const Search *s, Word index) {
    global Configuration *c = at(s, index);
    Word low = s->sweep->trim_low, high = s->sweep->trim_high;
    if (!is_being_trimmed(s, c))
        return;
    if (high - low == NONE)
        c->score = score_of(s, c);
    if (c->score < low || c->score > high)
        return;
    Word bin =
        (c->score - low) >> (highest_bit((high - low) | (TALLY_BINS - 1)) - highest_bit(TALLY_BINS - 1));
    add_to(s, &s->table->tally[bin], 1);
    lower_to(s, &s->table->lowest[bin], c->score);
    raise_to(s, &s->table->highest[bin], c->score);
}

static inline void drop_if_poor(const Search *s, Word index) {
    global Configuration *c = at(s, index);
    if (is_being_trimmed(s, c) && c->score > s->sweep->trim_high) {
        c->gone = true;
        note_loss(s, LOSS_TRIMMED);
    }
}

static inline void begin_phase(const Search *s, Phase phase, Word from, Word to) {
    s->sweep->phase = phase;
    s->sweep->cursor = from;
    s->sweep->end = to;
}

static inline void begin_tally(const Search *s, Word low, Word high) {
    for (Word bin = 0; bin < TALLY_BINS; bin++) {
        s->table->tally[bin] = s->table->highest[bin] = 0;
        s->table->lowest[bin] = NONE;
    }
    s->sweep->trim_low = low;
    s->sweep->trim_high = high;
    begin_phase(s, PHASE_TALLY, s->sweep->trim_from, s->sweep->count);
}

/* Trims either the finished configurations or the others, from an index on. */
static inline void begin_trim(const Search *s, bool finished, Word from) {
    s->sweep->trimming_finished = finished;
    s->sweep->trim_from = from;
    s->sweep->trim_room = s->sweep->width;
    begin_tally(s, 0, NONE);
}

/* Begins the next tally, or the drop. False if there is room for all. */
static inline bool continue_trim(const Search *s) {
    global Sweep *sweep = s->sweep;
    global const Table *table = s->table;
    Word bin = 0;
    for (; bin < TALLY_BINS && table->tally[bin] <= sweep->trim_room; bin++)
        sweep->trim_room -= table->tally[bin];
    if (bin == TALLY_BINS)
        return false;
    bool nearly_full = sweep->trim_room <= sweep->width / 4;
    if (nearly_full || table->lowest[bin] == table->highest[bin]) {
        sweep->trim_high = table->lowest[bin] - nearly_full;
        begin_phase(s, PHASE_DROP, sweep->trim_from, sweep->count);
    } else {
        begin_tally(s, table->lowest[bin], table->highest[bin]);
    }
    return true;
}
