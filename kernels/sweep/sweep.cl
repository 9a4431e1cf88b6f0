/* The sweep: just-in-time linearization (Lowe, "Testing for Linearizability", 2017), breadth first.
 *
 * The frontier holds the configurations that explain the history so far. Nothing is decided at a call. At a
 * return, the survivors of the last return are admitted to a new frontier, and are expanded round by round:
 * each round adds the successors, by one step, of what the round before added. A configuration in which the
 * returning operation has taken effect survives, and is not expanded further. If none survives, the sweep
 * dies. A beam trims each round, and the survivors, to its width.
 *
 * So that one work-item, a work-group or a whole device can run it, the sweep is a state machine whose states
 * are phases. A phase is a loop over a range, and is run in supersteps. In a superstep, all work-items cover
 * a stretch of the range (superstep.cl), and then one of them calls advance_sweep, which follows this table.
 * The first line that applies is taken.
 *
 *     when this is done   and                                          comes
 *     -----------------   ------------------------------------------   --------------------------------------
 *     CLEAR                                                            ADMIT, for the next return
 *     ADMIT or EXPAND     there is more to expand, beyond the width    TALLY of the new members
 *                         there is more to expand                      EXPAND of the new members
 *                         none survives, and lazy crashes have slack   EXPAND of all, with one more crash
 *                         more survive than the width                  TALLY of the survivors
 *                         otherwise                                    the return's end
 *     TALLY               the cut-off is inside a bin                  TALLY of that bin
 *                         the cut-off is found                         DROP
 *                         all fit after all                            what follows DROP
 *     DROP                it was of the new members                    EXPAND of the new members
 *                         it was of the survivors                      the return's end
 *     the return's end    none survives                                SWEEP_DIED
 *                         it was the last return                       RANK
 *                         serial numbers are running out               CLEAR
 *                         otherwise                                    ADMIT, for the next return
 *     RANK                                                             CHOOSE
 *     CHOOSE                                                           SWEEP_PASSED
 *     GROW                                                             RELINK
 *     RELINK                                                           the phase that GROW interrupted
 *
 * A sweep starts in CLEAR. GROW interrupts an ADMIT or an EXPAND whose superstep has filled the hash table,
 * and that superstep is then run again. Running one again is harmless, since the frontier refuses duplicates.
 *
 * All state is in global memory, so any of the kernels in launches.cl can resume any sweep. */

/* Serial numbers start again at the end of a return once they pass the first of these. A single return that
 * takes them past the second overflows the sweep. */
#define SERIAL_RESTART_THRESHOLD 0x80000000U
#define SERIAL_LIMIT 0xf0000000U
enum { TABLE_GROWTH = 4 };

static inline void begin_phase(const Search *s, SweepPhase phase, Word from, Word to) {
    global SweepPhaseCursor *cursor = &s->sweep->progress.cursor;
    KERNEL_ASSERT(sweep_phase_may_follow(phase, (SweepPhase)cursor->phase));
    KERNEL_ASSERT(phase == PHASE_GROW || cursor->next == cursor->end);
    KERNEL_ASSERT(from <= to);
    cursor->phase = phase;
    cursor->next = from;
    cursor->end = to;
}

static void begin_return(const Search *s);
static inline void begin_round(Search *s);
static void end_return(Search *s);

/* ---- The table, from the top ---- */

static inline void after_clear_phase(const Search *s) {
    global SlotSets *sets = s->sets;
    if (!s->sweep->progress.seeded) {
        sets->open = sets->reads = sets->hideable = sets->owed_unless_spent = no_slots();
        sets->may_be_eager = sets->unconditional = sets->negated = no_slots();
    }
    s->sweep->frontier.base = s->sweep->candidates.base = 1;
    begin_return(s);
}

static inline void begin_trim_phase(const Search *s, SweepPhase phase) {
    begin_phase(s, phase, s->sweep->trim.from, s->sweep->frontier.count);
}

/* Before anything survives, only lazy crashes set a limit. They begin each return with the limit at the
 * floor, and raise it by one for each try. */
static inline bool lazy_crashes_have_slack(global const Sweep *sweep) {
    return sweep->crashed.limit != NONE && sweep->crashed.limit <= sweep->crashed.floor + sweep->task.slack;
}

static inline void after_adding_phase(Search *s) {
    global Sweep *sweep = s->sweep;
    global const SweepFrontier *frontier = &sweep->frontier;
    sweep->progress.seeded = true;
    Word added = frontier->count - sweep->progress.round_end;
    bool has_more_to_expand = added && frontier->survivors < frontier->count;
    if (has_more_to_expand && added > sweep->task.width) {
        prepare_first_tally(s, false, sweep->progress.round_end);
        begin_trim_phase(s, PHASE_TALLY);
    } else if (has_more_to_expand) {
        begin_round(s);
    } else if (frontier->count && !frontier->survivors && lazy_crashes_have_slack(sweep)) {
        sweep->crashed.limit++;
        sweep->progress.round_end = 0;
        begin_round(s);
    } else if (frontier->survivors > sweep->task.width) {
        prepare_first_tally(s, true, 0);
        begin_trim_phase(s, PHASE_TALLY);
    } else {
        end_return(s);
    }
}

/* After TALLY or DROP. They share a function so that what follows both is compiled once. */
static inline void after_trim_phase(Search *s, SweepPhase phase) {
    TallyConclusion conclusion = phase == PHASE_TALLY ? conclude_score_tally(s) : TALLY_ALL_FIT;
    if (conclusion == TALLY_NEEDS_ANOTHER)
        begin_trim_phase(s, PHASE_TALLY);
    else if (conclusion == TALLY_FOUND_CUTOFF)
        begin_trim_phase(s, PHASE_DROP);
    else if (!s->sweep->trim.of_survivors)
        begin_round(s);
    else
        end_return(s);
}

static void end_return(Search *s) {
    global Sweep *sweep = s->sweep;
    global SweepFrontier *frontier = &sweep->frontier;
    KERNEL_ASSERT(live_members_are_consistent(s));
    KERNEL_ASSERT(no_live_member_dominates_another(s));
    sweep->result.kept_low += frontier->count;
    sweep->result.kept_high += sweep->result.kept_low < frontier->count; /* the carry */
    if (!frontier->survivors) {
        sweep->result.status = SWEEP_DIED;
        return;
    }
    if (sweep->progress.position == sweep->shape.event_count) {
        sweep->result.fewest_overused = sweep->result.best = NONE;
        begin_phase(s, PHASE_RANK, 0, frontier->count);
        return;
    }
    if (s->flags & SWEEP_TRACE && sweep->trail.count > sweep->trail.threshold)
        compact_trail(s, 0, frontier->count);
    close_slot(s, sweep->progress.returning);
    frontier->base += frontier->count;
    if (max(frontier->base, sweep->candidates.base) >= SERIAL_RESTART_THRESHOLD)
        begin_phase(s, PHASE_CLEAR, 0, max(frontier->cell_count, sweep->candidates.cell_count));
    else
        begin_return(s);
}

/* The host learns from the best survivor's counts which classes it overused, and reads its path. */
static void after_choose_phase(Search *s) {
    global SweepResult *result = &s->sweep->result;
    KERNEL_ASSERT(result->best < s->sweep->frontier.count);
    if (s->flags & SWEEP_TRACE)
        compact_trail(s, result->best, result->best + 1);
    result->best_counts =
        s->sweep->space.halves + (Word)(counts_of(frontier_member(s, result->best)) - s->halves);
    result->status = SWEEP_PASSED;
}

static inline void after_sweep_phase(Search *s) {
    global const SweepProgress *progress = &s->sweep->progress;
    SweepPhase phase = (SweepPhase)progress->cursor.phase;
    if (phase == PHASE_CLEAR)
        after_clear_phase(s);
    else if (phase == PHASE_ADMIT || phase == PHASE_EXPAND)
        after_adding_phase(s);
    else if (phase == PHASE_TALLY || phase == PHASE_DROP)
        after_trim_phase(s, phase);
    else if (phase == PHASE_RANK)
        begin_phase(s, PHASE_CHOOSE, 0, s->sweep->frontier.count);
    else if (phase == PHASE_CHOOSE)
        after_choose_phase(s);
    else if (phase == PHASE_GROW)
        begin_phase(s, PHASE_RELINK, 0, s->sweep->frontier.count);
    else
        begin_phase(s, (SweepPhase)progress->interrupted.phase, progress->interrupted.next,
                    progress->interrupted.end);
}

/* ---- Entering ADMIT, EXPAND and GROW ---- */

static void begin_return(const Search *s) {
    global Sweep *sweep = s->sweep;
    global SweepFrontier *frontier = &sweep->frontier;
    Word start_states = s->flags & SWEEP_ANY_START ? sweep->shape.state_count : 1;
    Word to_admit = sweep->progress.seeded ? frontier->count : start_states;
    read_to_return(s);
    frontier->half_index = !frontier->half_index;
    frontier->count = frontier->survivors = sweep->progress.round_end = 0;
    sweep->crashed.floor = sweep->crashed.fewest;
    sweep->crashed.fewest = sweep->crashed.limit = NONE;
    if (s->flags & SWEEP_LAZY_CRASHES && sweep->progress.active_classes) {
        sweep->crashed.limit = sweep->crashed.floor;
        note_loss(s, LOSS_TRIMMED);
    }
    begin_phase(s, PHASE_ADMIT, 0, to_admit);
}

/* A sweep that has lost configurations can no longer refute anything. So once it has a survivor, it need not
 * follow configurations that have spent many more crashed operations than its best survivor. */
static inline void begin_round(Search *s) {
    global Sweep *sweep = s->sweep;
    if (sweep->result.loss != LOSS_NONE && sweep->frontier.survivors && !(s->flags & SWEEP_LAZY_CRASHES))
        sweep->crashed.limit = sweep->crashed.fewest + sweep->task.slack;
    if (sweep->crashed.limit > sweep->crashed.floor)
        list_useful_classes(s);
    begin_phase(s, PHASE_EXPAND, sweep->progress.round_end, sweep->frontier.count);
    sweep->progress.round_end = sweep->frontier.count;
}

/* The hash table starts small, since a table that is no larger than it must be stays in the cache, and its
 * untouched pages take no memory. Moving the base frees the old cells, so only the new ones need clearing. */
static inline void begin_growth(const Search *s) {
    global SweepFrontier *frontier = &s->sweep->frontier;
    Word old_cell_count = frontier->cell_count;
    s->sweep->progress.interrupted = s->sweep->progress.cursor;
    frontier->outgrown = false;
    frontier->member_limit = min(frontier->member_limit * TABLE_GROWTH, s->capacity);
    frontier->cell_count = FRONTIER_CELLS_FOR(frontier->member_limit);
    frontier->base += frontier->count;
    KERNEL_ASSERT(s->sweep->space.cells + frontier->cell_count * WORDS_IN(FrontierCell) <=
                  s->sweep->space.halves);
    begin_phase(s, PHASE_GROW, old_cell_count, frontier->cell_count);
}

/* ---- After each superstep ---- */

/* Empties the candidates, and adjusts the grain so that the next superstep's candidates fit, and it takes
 * well under a launch's budget. If this one's did not fit, the cursor stays, and it is run again. Those that
 * did fit have joined the frontier, so each try gets further. */
static inline void end_shared_superstep(const Search *s, Word budget) {
    global Sweep *sweep = s->sweep;
    global SweepCandidates *candidates = &sweep->candidates;
    Word length = superstep_length(s), work = sweep->launch.work - sweep->launch.work_before;
    Word used = min(candidates->count, candidates->capacity);
    bool fitted = candidates->count <= candidates->capacity, is_whole = fitted && !sweep->frontier.outgrown;
    if (is_whole)
        sweep->progress.cursor.next += length;
    if (!fitted || work > budget / 2)
        candidates->grain = max(length / 2, 1U);
    else if (is_whole && length == candidates->grain && work < budget / 8 &&
             used < candidates->capacity / 5 * 2)
        candidates->grain *= 2;
    sweep->frontier.count = min(sweep->frontier.count, s->capacity);
    candidates->base += used;
    candidates->count = 0;
}

/* The serial part of a superstep, for one work-item while no other is running. */
static inline void advance_sweep(Search *s, Word budget) {
    global Sweep *sweep = s->sweep;
    if (s->is_shared && phase_adds_members(sweep))
        end_shared_superstep(s, budget);
    else if (!sweep->frontier.outgrown)
        sweep->progress.cursor.next += superstep_length(s);
    KERNEL_ASSERT(sweep->frontier.survivors <= sweep->frontier.count);
    KERNEL_ASSERT(sweep->frontier.count <= sweep->frontier.member_limit);
    if (MODEL_HAS_FAULTS) {
        sweep->launch.work += min(sweep->fault.work, budget);
        sweep->fault.work = 0;
    }
    /* Every superstep counts for some work, since the host takes a launch without any for a device's
     * fault. */
    sweep->launch.work_before = ++sweep->launch.work;

    if ((sweep->result.loss != LOSS_NONE && s->flags & SWEEP_LOSSLESS) ||
        sweep->candidates.base >= SERIAL_LIMIT)
        sweep->result.status = SWEEP_OVERFLOWED;
    if (MODEL_HAS_FAULTS && sweep->fault.cause)
        sweep->result.status = SWEEP_ABANDONED;
    if (sweep->frontier.outgrown)
        begin_growth(s);
    else if (sweep->result.status == SWEEP_RUNNING && !indices_left_in_phase(sweep))
        after_sweep_phase(s);
}
