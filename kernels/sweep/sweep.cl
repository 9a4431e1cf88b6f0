/* The sweep: just-in-time linearization (Lowe, "Testing for Linearizability", 2017), breadth first.
 *
 * At each return the survivors of the last one are admitted, and expanded round by round until the returning
 * operation has taken effect in each. If none gets that far, the sweep dies.
 *
 * It is written as phases, each a loop over a range, which is taken in steps. In a step every work-item runs
 * its part of the loop (run_sweep_step), a team then promotes its candidates, and one work-item decides what
 * comes next (advance):
 *
 *     after     comes
 *     CLEAR     ADMIT
 *     ADMIT     EXPAND, a round over what has just been added; TALLY first, if that is too much. When nothing
 *     EXPAND    is left to expand, the return ends; TALLY first, if too many have survived
 *     GROW      RELINK, and then the ADMIT or EXPAND that outgrew the hash table
 *     TALLY     TALLY of a narrower range of scores, DROP, or what was put off for it
 *     DROP      what was put off for it
 *     RANK      CHOOSE, and then the sweep has passed
 *
 * After a return comes ADMIT for the next, CLEAR first if serial numbers are running out, or RANK after the
 * last. All state is in global memory, so any of the kernels in launches.cl can resume any sweep. */

enum {
    LANE_GRAIN = 8,
    RELINK_GRAIN = 64,
    CHEAP_GRAIN = 4096,
    MOST_TEAM_CHEAP_GRAIN = 1 << 23,
    MOST_PARTS = 64,
    TABLE_GROWTH = 4
};
#define BASE_LIMIT 0x80000000U
#define SERIAL_LIMIT 0xf0000000U

static inline bool phase_is_producing(global const Sweep *sweep) {
    return sweep->phase == PHASE_ADMIT || sweep->phase == PHASE_EXPAND;
}

/* How far a phase gets in one step. Bounding it keeps launches short, and lets a team prune as it expands. */
static inline Word sweep_step_end(const Search *s) {
    global const Sweep *sweep = s->sweep;
    Word grain = sweep->phase == PHASE_RELINK ? s->size * RELINK_GRAIN
                 : !phase_is_producing(sweep) ? min(s->size * CHEAP_GRAIN, (Word)MOST_TEAM_CHEAP_GRAIN)
                 : s->shared                  ? sweep->grain
                                              : LANE_GRAIN;
    return sweep->cursor + min(sweep->end - sweep->cursor, grain);
}

static inline void clear_cell(const Search *s, Word i) {
    global const Sweep *sweep = s->sweep;
    if (i < sweep->cell_count)
        s->cells[i].serial = 0;
    if (i < sweep->candidate_cell_count)
        s->candidate_cells[i].serial = 0;
    if (sweep->seeded)
        return;
    StateEntry state = {no_slots(), 0, 0};
    ClassEntry class_entry = {no_slots(), 0, 0, 0, 0};
    if (i < sweep->state_count)
        s->states[i] = state;
    if (i < sweep->class_count)
        s->classes[i] = class_entry;
    if (i < s->count_words)
        s->retained[i] = NONE;
}

/* When there are more work-items than configurations, several share the moves of each. */
static inline void expand_range(Search *s, Word from, Word to) {
    Word shift = highest_bit(min(max(s->size / (to - from), 1U), (Word)MOST_PARTS));
    for (Word i = s->id; i < (to - from) << shift; i += s->size)
        expand(s, from + (i >> shift), i & ((1U << shift) - 1), 1U << shift);
}

/* How many classes a last survivor has overused, or NONE for any other configuration. */
static inline Word count_overused(const Search *s, global Configuration *c) {
    if (c->gone || !c->finished)
        return NONE;
    Word overused = 0;
    for (Word word = 0; word < s->count_words; word++)
        overused += popcount(counts_of(c)[word] & s->guards[word]);
    return overused;
}

static inline void run_cheap_phase(const Search *s, Phase phase, Word i) {
    if (phase == PHASE_CLEAR)
        clear_cell(s, i);
    else if (phase == PHASE_GROW)
        s->cells[i].serial = 0;
    else if (phase == PHASE_RELINK)
        relink_member(s, i);
    else if (phase == PHASE_TALLY)
        tally(s, i);
    else if (phase == PHASE_DROP)
        drop_if_poor(s, i);
    else if (phase == PHASE_RANK)
        lower_to(s, &s->sweep->fewest_overused, count_overused(s, at(s, i)));
    else if (count_overused(s, at(s, i)) == s->sweep->fewest_overused)
        lower_to(s, &s->sweep->best, i);
}

static inline void report_sweep_work(Search *s) {
    if (s->work)
        add_to(s, &s->sweep->work, s->work);
    s->work = 0;
}

static inline void run_sweep_step(Search *s) {
    Phase phase = (Phase)s->sweep->phase;
    Word from = s->sweep->cursor, to = sweep_step_end(s);
    if (phase == PHASE_EXPAND) {
        expand_range(s, from, to);
    } else if (phase == PHASE_ADMIT) {
        for (Word i = from + s->id; i < to; i += s->size, s->work++)
            admit(s, i);
    } else {
        /* Neighbours share a cache line, so on a CPU each work-item takes a run of them. */
        Word run = s->shared ? s->sweep->candidate_run : CHEAP_GRAIN;
        for (Word first = from + s->id * run; first < to; first += s->size * run)
            for (Word i = first; i < min(first + run, to); i++, s->work++)
                run_cheap_phase(s, phase, i);
    }
    if (s->shared)
        discard_drafts(s);
    report_sweep_work(s);
}

/* A team's second pass. */
static inline void promote_candidates(Search *s) {
    Word run = s->sweep->candidate_run, count = min(s->sweep->candidate_count, s->sweep->candidate_capacity);
    for (Word first = s->id * run; first < count; first += s->size * run)
        promote_run(s, first, min(first + run, count));
    report_sweep_work(s);
}

/* The best survivor has overused the fewest classes. */
static void declare_passed(Search *s) {
    global Sweep *sweep = s->sweep;
    if (s->flags & SWEEP_TRACE)
        compact_trail(s, sweep->best, sweep->best + 1);
    sweep->winner = sweep->halves + (Word)(counts_of(at(s, sweep->best)) - s->halves);
    sweep->status = SWEEP_PASSED;
}

static void begin_return(const Search *s) {
    global Sweep *sweep = s->sweep;
    Word survivors = sweep->seeded ? sweep->count : s->flags & SWEEP_ANY_START ? sweep->state_count : 1;
    read_to_return(s);
    sweep->half_index = !sweep->half_index;
    sweep->count = sweep->finished = sweep->round_end = 0;
    sweep->crashed_floor = sweep->crashed_fewest;
    sweep->crashed_fewest = sweep->crashed_limit = NONE;
    if (s->flags & SWEEP_LAZY_CRASHES && sweep->active_count) {
        sweep->crashed_limit = sweep->crashed_floor;
        note_loss(s, LOSS_TRIMMED);
    }
    begin_phase(s, PHASE_ADMIT, 0, survivors);
}

static void end_return(Search *s) {
    global Sweep *sweep = s->sweep;
    sweep->kept_low += sweep->count;
    sweep->kept_high += sweep->kept_low < sweep->count;
    if (!sweep->finished) {
        sweep->status = SWEEP_DIED;
        return;
    }
    if (sweep->position == sweep->event_count) {
        sweep->fewest_overused = sweep->best = NONE;
        begin_phase(s, PHASE_RANK, 0, sweep->count);
        return;
    }
    if (s->flags & SWEEP_TRACE && sweep->trail_count > sweep->trail_threshold)
        compact_trail(s, 0, sweep->count);
    close_slot(s, sweep->returning);
    sweep->base += sweep->count;
    if (max(sweep->base, sweep->candidate_base) >= BASE_LIMIT)
        begin_phase(s, PHASE_CLEAR, 0, max(sweep->cell_count, sweep->candidate_cell_count));
    else
        begin_return(s);
}

/* A round expands the configurations that the last one added. */
static inline void begin_round(Search *s) {
    global Sweep *sweep = s->sweep;
    if (sweep->lossy && sweep->finished && !(s->flags & SWEEP_LAZY_CRASHES))
        sweep->crashed_limit = sweep->crashed_fewest + sweep->slack;
    if (sweep->crashed_limit > sweep->crashed_floor)
        write_menu(s);
    begin_phase(s, PHASE_EXPAND, sweep->round_end, sweep->count);
    sweep->round_end = sweep->count;
}

static inline void end_round(Search *s) {
    global Sweep *sweep = s->sweep;
    sweep->seeded = true;
    Word added = sweep->count - sweep->round_end;
    if (added && sweep->finished < sweep->count) {
        if (added > sweep->width)
            begin_trim(s, false, sweep->round_end);
        else
            begin_round(s);
    } else if (!sweep->finished && sweep->crashed_limit - sweep->crashed_floor <= sweep->slack) {
        sweep->crashed_limit++;
        sweep->round_end = 0;
        begin_round(s);
    } else if (sweep->finished > sweep->width) {
        begin_trim(s, true, 0);
    } else {
        end_return(s);
    }
}

static inline void end_trim(Search *s) {
    if (s->sweep->trimming_finished)
        end_return(s);
    else
        begin_round(s);
}

static inline void end_clear(const Search *s) {
    global Table *table = s->table;
    if (!s->sweep->seeded) {
        table->open = table->reads = table->hideable = table->strict = no_slots();
        table->watchful = table->unconditional = table->negated = no_slots();
    }
    s->sweep->base = s->sweep->candidate_base = 1;
    begin_return(s);
}

/* Sizes a team's next step so that its candidates fit, and it takes well under the budget of a launch. A step
 * whose candidates did not fit is taken again. Those that did have joined the frontier, so that makes
 * progress. */
static inline void end_team_step(const Search *s, Word budget) {
    global Sweep *sweep = s->sweep;
    Word taken = sweep_step_end(s) - sweep->cursor, work = sweep->work - sweep->work_before_step;
    Word candidates = min(sweep->candidate_count, sweep->candidate_capacity);
    bool fitted = sweep->candidate_count <= sweep->candidate_capacity;
    if (fitted && !sweep->outgrown)
        sweep->cursor += taken;
    if (!fitted || work > budget / 2)
        sweep->grain = max(taken / 2, 1U);
    else if (taken == sweep->grain && !sweep->outgrown && work < budget / 8 &&
             candidates < sweep->candidate_capacity / 5 * 2)
        sweep->grain *= 2;
    sweep->count = min(sweep->count, s->capacity);
    sweep->candidate_base += candidates;
    sweep->candidate_count = 0;
}

/* A table that is no larger than it must be stays in the cache, and its untouched pages take no memory.
 * Moving the base empties the old cells, so only the new ones need clearing. */
static inline void begin_growth(const Search *s) {
    global Sweep *sweep = s->sweep;
    Word old_cells = sweep->cell_count;
    sweep->outgrown = false;
    sweep->resumed_phase = sweep->phase;
    sweep->resumed_cursor = sweep->cursor;
    sweep->resumed_end = sweep->end;
    sweep->member_limit = min(sweep->member_limit * TABLE_GROWTH, s->capacity);
    sweep->cell_count = FRONTIER_CELLS_FOR(sweep->member_limit);
    sweep->base += sweep->count;
    begin_phase(s, PHASE_GROW, old_cells, sweep->cell_count);
}

static inline void advance(Search *s, Word budget) {
    global Sweep *sweep = s->sweep;
    if (s->shared && phase_is_producing(sweep))
        end_team_step(s, budget);
    else if (!sweep->outgrown)
        sweep->cursor = sweep_step_end(s);
    sweep->work_before_step = ++sweep->work; /* so that no step looks like one that did not run */
    if ((sweep->lossy && s->flags & SWEEP_LOSSLESS) || sweep->candidate_base >= SERIAL_LIMIT)
        sweep->status = SWEEP_OVERFLOWED;
    if (sweep->outgrown)
        begin_growth(s);
    if (sweep->status != SWEEP_RUNNING || sweep->cursor < sweep->end)
        return;
    if (sweep->phase == PHASE_CLEAR)
        end_clear(s);
    else if (sweep->phase == PHASE_GROW)
        begin_phase(s, PHASE_RELINK, 0, sweep->count);
    else if (sweep->phase == PHASE_RELINK)
        begin_phase(s, (Phase)sweep->resumed_phase, sweep->resumed_cursor, sweep->resumed_end);
    else if (phase_is_producing(sweep))
        end_round(s);
    else if (sweep->phase == PHASE_RANK)
        begin_phase(s, PHASE_CHOOSE, 0, sweep->count);
    else if (sweep->phase == PHASE_CHOOSE)
        declare_passed(s);
    else if (sweep->phase == PHASE_DROP || !continue_trim(s))
        end_trim(s);
}
