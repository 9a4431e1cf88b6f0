/* The parallel part of a superstep: each work-item covers its share of the next stretch of the current
 * phase's range. Nothing here changes the phase or the cursor. sweep.cl does that afterwards, on one
 * work-item. */

/* A grain is the length of that stretch. Bounding it keeps launches short. */
enum {
    LANE_GRAIN = 8,                  /* to admit or expand, for a work-item that is alone */
    RELINK_GRAIN = 64,               /* for each work-item */
    BOOKKEEPING_GRAIN = 4096,        /* in the other phases, for each work-item... */
    MOST_BOOKKEEPING_GRAIN = 1 << 23 /* ...and for all together */
};
enum { MOST_ITEMS_PER_MEMBER = 64 }; /* that share the moves of one configuration */

static inline bool phase_adds_members(global const Sweep *sweep) {
    return sweep->progress.cursor.phase == PHASE_ADMIT || sweep->progress.cursor.phase == PHASE_EXPAND;
}

static inline Word indices_left_in_phase(global const Sweep *sweep) {
    return sweep->progress.cursor.end - sweep->progress.cursor.next;
}

/* How many indices the current superstep covers. */
static inline Word superstep_length(const Search *s) {
    global const Sweep *sweep = s->sweep;
    Word grain;
    if (phase_adds_members(sweep))
        grain = s->is_shared ? sweep->candidates.grain : LANE_GRAIN;
    else if (sweep->progress.cursor.phase == PHASE_RELINK)
        grain = s->item_count * RELINK_GRAIN;
    else
        grain = min(s->item_count * BOOKKEEPING_GRAIN, (Word)MOST_BOOKKEEPING_GRAIN);
    return min(indices_left_in_phase(sweep), grain);
}

/* Empties entry i of each hash table. Before the first return, it does the same for the other tables. */
static inline void clear_sweep_table_entries(const Search *s, Word i) {
    global const Sweep *sweep = s->sweep;
    if (i < sweep->frontier.cell_count)
        s->cells[i].serial = 0;
    if (i < sweep->candidates.cell_count)
        s->candidate_cells[i].serial = 0;
    if (sweep->progress.seeded)
        return;
    StateEntry state = {no_slots(), 0, 0};
    ClassEntry class_entry = {no_slots(), 0, 0, 0, 0};
    if (i < sweep->shape.state_count)
        s->states[i] = state;
    if (i < sweep->shape.class_count)
        s->classes[i] = class_entry;
    if (i < s->count_words)
        s->retained[i] = NONE;
}

/* When there are more work-items than configurations, 2^shift of them share the moves of each. */
static inline void expand_range(Search *s, Word from, Word to) {
    KERNEL_ASSERT(from < to);
    Word shift = highest_bit(min(max(s->item_count / (to - from), 1U), (Word)MOST_ITEMS_PER_MEMBER));
    for (Word i = s->item; i < (to - from) << shift; i += s->item_count)
        expand_frontier_member(s, from + (i >> shift), i & ((1U << shift) - 1), 1U << shift);
}

/* How many classes a survivor has overused, or NONE for any other member. */
static inline Word count_overused(const Search *s, Word index) {
    global Configuration *c = frontier_member(s, index);
    if (!is_live_survivor(c))
        return NONE;
    Word overused = 0;
    for (Word word = 0; word < s->count_words; word++)
        overused += popcount(counts_of(c)[word] & s->guards[word]);
    return overused;
}

/* The body of each phase that adds no members. */
static inline void run_bookkeeping_phase(const Search *s, SweepPhase phase, Word i) {
    global SweepResult *result = &s->sweep->result;
    if (phase == PHASE_CLEAR)
        clear_sweep_table_entries(s, i);
    else if (phase == PHASE_GROW)
        s->cells[i].serial = 0;
    else if (phase == PHASE_RELINK)
        relink_member(s, i);
    else if (phase == PHASE_TALLY)
        tally_member_score(s, i);
    else if (phase == PHASE_DROP)
        drop_member_beyond_cutoff(s, i);
    else if (phase == PHASE_RANK)
        lower_to(s, &result->fewest_overused, count_overused(s, i));
    else if (phase == PHASE_CHOOSE && count_overused(s, i) == result->fewest_overused)
        lower_to(s, &result->best, i);
}

static inline void report_sweep_work(Search *s) {
    if (s->work)
        add_to(s, &s->sweep->launch.work, s->work);
    s->work = 0;
}

/* The first pass, which for a work-item that is alone is the only one. */
static inline void run_superstep(Search *s) {
    SweepPhase phase = (SweepPhase)s->sweep->progress.cursor.phase;
    Word from = s->sweep->progress.cursor.next, to = from + superstep_length(s);
    if (phase == PHASE_EXPAND) {
        expand_range(s, from, to);
    } else if (phase == PHASE_ADMIT) {
        for (Word i = from + s->item; i < to; i += s->item_count, s->work++)
            admit_survivor(s, i);
    } else {
        /* Neighbours share a cache line, so on a CPU each work-item takes a run of them. */
        Word run = s->is_shared ? s->sweep->candidates.run : BOOKKEEPING_GRAIN;
        for (Word first = from + s->item * run; first < to; first += s->item_count * run)
            for (Word i = first; i < min(first + run, to); i++, s->work++)
                run_bookkeeping_phase(s, phase, i);
    }
    if (s->is_shared)
        discard_drafts(s);
    report_sweep_work(s);
}

/* The second pass, in a shared sweep. */
static inline void promote_candidates(Search *s) {
    global const SweepCandidates *candidates = &s->sweep->candidates;
    Word run = candidates->run, count = min(candidates->count, candidates->capacity);
    for (Word first = s->item * run; first < count; first += s->item_count * run)
        promote_run(s, first, min(first + run, count));
    report_sweep_work(s);
}
