/* The kernels that run sweeps. They differ only in what separates the passes of a step: nothing, a barrier,
 * or the end of a launch. */

static inline bool should_pause(global const Sweep *sweep, Word budget) {
    return sweep->status != SWEEP_RUNNING || sweep->work >= budget ||
           (phase_is_producing(sweep) && sweep->end - sweep->cursor >= sweep->large_round);
}

#ifdef WITH_LANE
/* A work-item for each sweep. */
KERNEL(LANE_GROUP_SIZE)
void sweep_lane(global const Word *input, global Word *space, global Word *sweeps, Word count, Word budget,
                Word stamp) {
    global Sweep *sweep = (global Sweep *)sweeps + get_global_id(0);
    if (get_global_id(0) >= count || !record_is_current(&sweep->header, input, stamp))
        return;
    Search s = open_search(input, space, sweep, 0, 1, false);
    for (bool paused = sweep->status != SWEEP_RUNNING; !paused; paused = should_pause(sweep, budget)) {
        run_sweep_step(&s);
        advance(&s, budget);
    }
    record_mark_done(&sweep->header);
}
#endif

#ifdef WITH_GROUP
/* A work-group for each sweep. Every member reads the same `paused`, so all reach each barrier. */
KERNEL(TEAM_SIZE)
void sweep_group(global const Word *input, global Word *space, global Word *sweeps, Word count, Word budget,
                 Word stamp) {
    (void)count;
    global Sweep *sweep = (global Sweep *)sweeps + get_group_id(0);
    Search s = open_search(input, space, sweep, (Word)get_local_id(0), (Word)get_local_size(0), true);
    bool leads = s.id == 0 && record_is_current(&sweep->header, input, stamp);
    if (s.id == 0)
        sweep->paused = !leads || sweep->status != SWEEP_RUNNING;
    barrier(CLK_GLOBAL_MEM_FENCE);
    while (!sweep->paused) {
        run_sweep_step(&s);
        barrier(CLK_GLOBAL_MEM_FENCE);
        promote_candidates(&s);
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (leads) {
            sweep->work += s.size; /* the members that waited */
            advance(&s, budget);
            sweep->paused = should_pause(sweep, budget);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    if (leads)
        record_mark_done(&sweep->header);
}
#endif

#ifdef WITH_WIDE
/* The whole device for one step of one sweep, as three launches, so no work-group waits for another. `size`
 * is a whole number of groups. Each group of the first two counts itself, for the third to see that it ran.
 */

static inline bool joins_wide_step(global Sweep *sweep, global const Word *input, Word stamp) {
    if (!record_is_current(&sweep->header, input, stamp) || sweep->paused)
        return false;
    if (get_local_id(0) == 0)
        atomic_add(&sweep->groups_run, 1);
    return true;
}

KERNEL(LANE_GROUP_SIZE)
void sweep_wide(global const Word *input, global Word *space, global Word *control, Word size, Word budget,
                Word stamp) {
    (void)budget;
    global Sweep *sweep = (global Sweep *)control;
    Word most_parts = sweep->phase == PHASE_EXPAND ? MOST_PARTS : 1;
    if (!joins_wide_step(sweep, input, stamp) || get_global_id(0) / most_parts >= sweep->end - sweep->cursor)
        return;
    Search s = open_search(input, space, sweep, (Word)get_global_id(0), size, true);
    run_sweep_step(&s);
}

KERNEL(LANE_GROUP_SIZE)
void sweep_promote(global const Word *input, global Word *space, global Word *control, Word size, Word budget,
                   Word stamp) {
    (void)budget;
    global Sweep *sweep = (global Sweep *)control;
    if (!joins_wide_step(sweep, input, stamp) || get_global_id(0) >= sweep->candidate_count)
        return;
    Search s = open_search(input, space, sweep, (Word)get_global_id(0), size, true);
    promote_candidates(&s);
}

KERNEL(1)
void sweep_advance(global const Word *input, global Word *space, global Word *control, Word size, Word budget,
                   Word stamp) {
    global Sweep *sweep = (global Sweep *)control;
    if (!record_is_current(&sweep->header, input, stamp))
        return;
    if (!sweep->paused) {
        if (sweep->groups_run != 2 * size / LANE_GROUP_SIZE)
            return;
        Search s = open_search(input, space, sweep, 0, size, true);
        sweep->groups_run = 0;
        advance(&s, budget);
        sweep->paused = sweep->status != SWEEP_RUNNING || sweep->work >= budget;
    }
    record_mark_done(&sweep->header);
}
#endif
