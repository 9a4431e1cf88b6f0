/* Trimming makes the sweep a beam search: it keeps about `width` of a set of configurations, those with the
 * lowest scores. The score is a guess, and no verdict rests on it, since a sweep that has dropped anything
 * can only prove a history valid.
 *
 * The cut-off is found by radix selection, which work-items can share. PHASE_TALLY counts the scores in a
 * histogram. The bins are then taken from the lowest up, until one does not fit in the width, and the next
 * tally looks inside that bin. Once the cut-off is known, PHASE_DROP removes what is beyond it. */

/* ---- Scores ---- */

/* From the highest bit, a score has: the crashed operations spent beyond the floor, a cost for what is owed
 * and spent, and a hash that breaks ties. */
enum { MOST_EXTRA_CRASHED = 15, COST_BITS = 18, TIE_BITS = 10 };
/* An owed write is easily placed, and an owed conditional update is not. */
enum { COST_OWED_UPDATE = 4, COST_OWED_READ = 2, COST_OWED_HIDEABLE = 1, COST_SPENT_HIDEABLE = 2 };

/* Under sequential consistency: favours processes that are far along, and level with one another. */
static inline Word cost_of_processes(const Search *s, global Configuration *c) {
    Word total = 0, most = 0, least = NONE; /* of the operations that processes have left to do */
    Slots open = s->sets->open;
    for (Word slot = take_first(&open); slot != NONE; slot = take_first(&open)) {
        Action action = s->slots[slot].action;
        if (action.traits & TRAIT_SEQUENCE) {
            Word left = action.b - state_of(s, c)[action.f];
            total += left;
            most = max(most, left);
            least = min(least, left);
        }
    }
    return total ? total + 2 * (most - least) : 0;
}

/* Lower is better. */
static inline Word score_of(const Search *s, global Configuration *c) {
    global const SlotSets *sets = s->sets;
    Word cost = COST_OWED_UPDATE * size_of(both(c->owed, sets->owed_unless_spent)) +
                COST_OWED_READ * size_of(both(c->owed, sets->reads)) +
                COST_OWED_HIDEABLE * size_of(both(c->owed, sets->hideable)) +
                COST_SPENT_HIDEABLE * size_of(both(c->spent, sets->hideable)) +
                (MODEL_HAS_TRANSITIONS ? 0 : cost_of_processes(s, c));
    Bits tie = mix_slots(mix_slots(c->hash, c->owed), c->spent);
    for (Word i = 0; i < s->count_words; i++)
        tie = mix_into_hash(tie, counts_of(c)[i]);
    KERNEL_ASSERT(c->crashed >= s->sweep->crashed.floor);
    Word crashed = min(c->crashed - s->sweep->crashed.floor, (Word)MOST_EXTRA_CRASHED);
    return (crashed << COST_BITS | min(cost, (1U << COST_BITS) - 1)) << TIE_BITS |
           ((Word)tie & ((1U << TIE_BITS) - 1));
}

/* ---- What the two phases do for each member ---- */

static inline bool is_being_trimmed(const Search *s, global Configuration *c) {
    return !c->removed && c->survives == s->sweep->trim.of_survivors;
}

/* The bins have the least width, of those that are a power of two, at which they cover the range. */
static inline Word trim_histogram_bin(Word score, Word low, Word high) {
    Word range_bits = highest_bit((high - low) | (TALLY_BINS - 1)), bin_bits = highest_bit(TALLY_BINS - 1);
    return (score - low) >> (range_bits - bin_bits);
}

static inline void tally_member_score(const Search *s, Word index) {
    global const SweepTrim *trim = &s->sweep->trim;
    global Configuration *c = frontier_member(s, index);
    if (!is_being_trimmed(s, c))
        return;
    if (!trim->is_scored)
        c->score = score_of(s, c);
    if (c->score < trim->low || c->score > trim->high)
        return;
    global TrimHistogram *histogram = trim_histogram_of(s);
    Word bin = trim_histogram_bin(c->score, trim->low, trim->high);
    KERNEL_ASSERT(bin < TALLY_BINS);
    add_to(s, &histogram->count[bin], 1);
    lower_to(s, &histogram->lowest[bin], c->score);
    raise_to(s, &histogram->highest[bin], c->score);
}

static inline void drop_member_beyond_cutoff(const Search *s, Word index) {
    global Configuration *c = frontier_member(s, index);
    if (is_being_trimmed(s, c) && c->score > s->sweep->trim.high) {
        c->removed = true;
        note_loss(s, LOSS_TRIMMED);
    }
}

/* ---- What one work-item does between the phases ---- */

static inline void reset_trim_histogram(const Search *s, Word low, Word high) {
    global TrimHistogram *histogram = trim_histogram_of(s);
    for (Word bin = 0; bin < TALLY_BINS; bin++) {
        histogram->count[bin] = histogram->highest[bin] = 0;
        histogram->lowest[bin] = NONE;
    }
    s->sweep->trim.low = low;
    s->sweep->trim.high = high;
}

/* Prepares to trim the members from an index on: either the survivors among them, or the others. */
static inline void prepare_first_tally(const Search *s, bool of_survivors, Word from) {
    global SweepTrim *trim = &s->sweep->trim;
    trim->of_survivors = of_survivors;
    trim->from = from;
    trim->is_scored = false;
    trim->vacancies = s->sweep->task.width;
    reset_trim_histogram(s, 0, NONE);
}

typedef enum { TALLY_ALL_FIT, TALLY_FOUND_CUTOFF, TALLY_NEEDS_ANOTHER } TallyConclusion;

/* Reads the histogram, and sets the cut-off or prepares the next tally. The width need not be met exactly:
 * the bin that does not fit is dropped whole if three quarters of the width are filled without it, and kept
 * whole if its scores are all equal. */
static inline TallyConclusion conclude_score_tally(const Search *s) {
    global SweepTrim *trim = &s->sweep->trim;
    global const TrimHistogram *histogram = trim_histogram_of(s);
    trim->is_scored = true;
    Word bin = 0;
    for (; bin < TALLY_BINS && histogram->count[bin] <= trim->vacancies; bin++)
        trim->vacancies -= histogram->count[bin];
    if (bin == TALLY_BINS)
        return TALLY_ALL_FIT;
    Word lowest = histogram->lowest[bin], highest = histogram->highest[bin];
    if (trim->vacancies <= s->sweep->task.width / 4) {
        KERNEL_ASSERT(lowest > 0);
        trim->high = lowest - 1;
        return TALLY_FOUND_CUTOFF;
    }
    if (lowest == highest) {
        trim->high = highest;
        return TALLY_FOUND_CUTOFF;
    }
    reset_trim_histogram(s, lowest, highest);
    return TALLY_NEEDS_ANOTHER;
}
