/* The sweep: just-in-time linearization (Lowe, "Testing for Linearizability", 2017), breadth first.
 *
 * At each return the survivors of the last one are admitted, and expanded round by round until the returning
 * operation has taken effect in each. If none gets that far, the sweep dies.
 *
 * It is written as phases. In each, every work-item runs a strided loop over a range (run_phase); then one of
 * them decides what comes next (advance). The three kernels differ only in what separates the two: nothing, a
 * barrier, or the end of a launch. All state is in global memory, so any kernel can resume any sweep. */

enum { COSTLY_GRAIN = 8, CHEAP_GRAIN = 4096, MOST_PARTS = 16, MOST_CONTENDERS = 4096 };
#define BASE_LIMIT 0x80000000U

/* How far a phase gets in one go. Bounding it keeps launches short, and lets a team prune as it expands. */
static inline Word phase_stop(const Search *s) {
    global const Sweep *sweep = s->sweep;
    bool costly = sweep->phase == PHASE_ADMIT || sweep->phase == PHASE_EXPAND;
    if (sweep->phase == PHASE_LINK || sweep->phase == PHASE_PRUNE)
        return sweep->count;
    return sweep->cursor + min(sweep->end - sweep->cursor, s->size * (costly ? COSTLY_GRAIN : CHEAP_GRAIN));
}

static inline void clear_cell(const Search *s, Word i) {
    global const Sweep *sweep = s->sweep;
    if (i < sweep->bucket_count)
        s->buckets[i] = 0;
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

static inline void run_phase(Search *s) {
    Phase phase = (Phase)s->sweep->phase;
    Word from = phase == PHASE_LINK || phase == PHASE_PRUNE ? s->sweep->linked : s->sweep->cursor;
    Word to = phase_stop(s);
    if (phase == PHASE_EXPAND) {
        expand_range(s, from, to);
    } else {
        for (Word i = from + s->id; i < to; i += s->size, s->work++) {
            if (phase == PHASE_ADMIT)
                admit(s, i);
            else if (phase == PHASE_TALLY)
                tally(s, i);
            else if (phase == PHASE_DROP)
                drop_if_poor(s, i);
            else if (phase == PHASE_CLEAR)
                clear_cell(s, i);
            else if (phase == PHASE_LINK)
                link_newcomer(s, i);
            else
                prune_around(s, i);
        }
    }
    if (s->work)
        add_to(s, &s->sweep->work, s->work);
    s->work = 0;
}

/* The best survivor has overused the fewest classes. */
static void declare_passed(Search *s) {
    global Sweep *sweep = s->sweep;
    Word best = 0, fewest = NONE;
    for (Word i = 0, seen = 0; i < sweep->count && fewest && seen < MOST_CONTENDERS; i++) {
        global Configuration *c = at(s, i);
        if (c->gone || !c->finished)
            continue;
        Word overused = 0;
        for (Word word = 0; word < s->count_words; word++)
            overused += popcount(counts_of(c)[word] & s->guards[word]);
        if (overused < fewest) {
            fewest = overused;
            best = i;
        }
        seen++;
    }
    if (s->flags & SWEEP_TRACE)
        compact_trail(s, best, best + 1);
    sweep->winner = sweep->halves + (Word)(counts_of(at(s, best)) - s->halves);
    sweep->status = SWEEP_PASSED;
}

static void begin_return(const Search *s) {
    global Sweep *sweep = s->sweep;
    Word survivors = sweep->seeded ? sweep->count : s->flags & SWEEP_ANY_START ? sweep->state_count : 1;
    read_to_return(s);
    sweep->half_index = !sweep->half_index;
    sweep->count = sweep->linked = sweep->finished = sweep->round_end = 0;
    sweep->crashed_floor = sweep->crashed_fewest;
    sweep->crashed_fewest = sweep->crashed_limit = NONE;
    if (s->flags & SWEEP_THRIFTY && sweep->active_count) {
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
        declare_passed(s);
        return;
    }
    if (s->flags & SWEEP_TRACE && sweep->trail_count > sweep->trail_threshold)
        compact_trail(s, 0, sweep->count);
    close_slot(s, sweep->returning);
    sweep->base += sweep->count;
    if (sweep->base >= BASE_LIMIT)
        begin_phase(s, PHASE_CLEAR, 0, sweep->bucket_count);
    else
        begin_return(s);
}

/* A round expands the configurations that the last one added. */
static inline void begin_round(Search *s) {
    global Sweep *sweep = s->sweep;
    if (sweep->lossy && sweep->finished && !(s->flags & SWEEP_THRIFTY))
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
    s->sweep->base = 1;
    begin_return(s);
}

static inline void advance(Search *s) {
    global Sweep *sweep = s->sweep;
    if (sweep->lossy && s->flags & SWEEP_LOSSLESS)
        sweep->status = SWEEP_OVERFLOWED;
    if (sweep->status != SWEEP_RUNNING)
        return;
    if (sweep->phase == PHASE_LINK) {
        sweep->phase = PHASE_PRUNE;
        return;
    }
    if (sweep->phase == PHASE_PRUNE) {
        sweep->phase = sweep->producer;
    } else {
        sweep->cursor = phase_stop(s);
        sweep->count = min(sweep->count, s->capacity);
        if (s->shared && sweep->linked < sweep->count) {
            sweep->producer = sweep->phase;
            sweep->phase = PHASE_LINK;
            return;
        }
    }
    sweep->linked = sweep->count;
    if (sweep->cursor < sweep->end)
        return;
    if (sweep->phase == PHASE_CLEAR)
        end_clear(s);
    else if (sweep->phase == PHASE_ADMIT || sweep->phase == PHASE_EXPAND)
        end_round(s);
    else if (sweep->phase == PHASE_DROP || !continue_trim(s))
        end_trim(s);
}

static inline bool should_pause(global const Sweep *sweep, Word budget) {
    return sweep->status != SWEEP_RUNNING || sweep->work >= budget ||
           (sweep->phase == PHASE_EXPAND && sweep->end - sweep->cursor >= sweep->crowd);
}

#ifdef WITH_LANE
/* A work-item for each sweep. */
KERNEL(LANE_GROUP_SIZE)
void sweep_lane(global const Word *input, global Word *space, global Word *sweeps, Word count, Word budget) {
    if (get_global_id(0) >= count)
        return;
    global Sweep *sweep = (global Sweep *)sweeps + get_global_id(0);
    Search s = open_search(input, space, sweep, 0, 1, false);
    sweep->work = 0;
    for (bool paused = sweep->status != SWEEP_RUNNING; !paused; paused = should_pause(sweep, budget)) {
        run_phase(&s);
        advance(&s);
    }
}
#endif

#ifdef WITH_GROUP
/* A work-group for each sweep. Every member reads the same `paused`, so all reach each barrier. */
KERNEL(TEAM_SIZE)
void sweep_group(global const Word *input, global Word *space, global Word *sweeps, Word count, Word budget) {
    (void)count;
    global Sweep *sweep = (global Sweep *)sweeps + get_group_id(0);
    Search s = open_search(input, space, sweep, (Word)get_local_id(0), (Word)get_local_size(0), true);
    if (s.id == 0) {
        sweep->work = 0;
        sweep->paused = sweep->status != SWEEP_RUNNING;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    while (!sweep->paused) {
        run_phase(&s);
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (s.id == 0) {
            advance(&s);
            sweep->work += s.size; /* the members that waited */
            sweep->paused = should_pause(sweep, budget);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
#endif

#ifdef WITH_WIDE
/* The whole device for one sweep. The host queues these two in turn, so no work-group waits for another. */
KERNEL(LANE_GROUP_SIZE)
void sweep_wide(global const Word *input, global Word *space, global Word *sweeps, Word index, Word size) {
    global Sweep *sweep = (global Sweep *)sweeps + index;
    Search s = open_search(input, space, sweep, (Word)get_global_id(0), size, true);
    if (sweep->status == SWEEP_RUNNING)
        run_phase(&s);
}

KERNEL(1)
void sweep_advance(global const Word *input, global Word *space, global Word *sweeps, Word index, Word size) {
    Search s = open_search(input, space, (global Sweep *)sweeps + index, 0, size, true);
    advance(&s);
}
#endif
