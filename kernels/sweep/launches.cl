/* The kernels that run sweeps. A superstep has up to three parts: run_superstep and promote_candidates on all
 * of a sweep's work-items, and advance_sweep on one. The kernels differ in what separates the parts.
 *
 *     kernel   a sweep has          the parts are separated by
 *     lane     one work-item        nothing
 *     group    one work-group       barriers
 *     wide     the whole device     the ends of launches
 *
 * A launch runs supersteps until its sweep ends or has done the budget of work. */

/* The offset is a Word on purpose. With a multiplication of 64 bits, LLVM for AMD's GPUs puts the record's
 * address in vector registers, and then that of each field, which doubles the group kernel's registers. */
static inline global Sweep *sweep_record_at(global Word *control, Word index) {
    return (global Sweep *)(control + index * WORDS_IN(Sweep));
}

static inline bool sweep_launch_is_over(global const Sweep *sweep, Word budget) {
    return sweep->result.status != SWEEP_RUNNING || sweep->launch.work >= budget;
}

/* The lane and group kernels also pause at a round that is large enough for the wide kernel. */
static inline bool should_pause(global const Sweep *sweep, Word budget) {
    return sweep_launch_is_over(sweep, budget) ||
           (phase_adds_members(sweep) && indices_left_in_phase(sweep) >= sweep->task.large_round);
}

#ifdef WITH_LANE
KERNEL(LANE_GROUP_SIZE)
void sweep_lane(global const Word *input, global Word *space, global Word *control, Word count, Word budget,
                Word stamp) {
    global Sweep *sweep = sweep_record_at(control, (Word)get_global_id(0));
    if (get_global_id(0) >= count || !record_is_current(&sweep->header, input, stamp))
        return;
    Search s = open_search(input, space, sweep, 0, 1, false);
    for (bool paused = sweep->result.status != SWEEP_RUNNING; !paused; paused = should_pause(sweep, budget)) {
        run_superstep(&s);
        advance_sweep(&s, budget);
    }
    record_mark_done(&sweep->header);
}
#endif

#ifdef WITH_GROUP
/* Only the leader writes `paused`, and a barrier follows. So all work-items read the same value, and all
 * reach each barrier. */
KERNEL(SWEEP_GROUP_SIZE)
void sweep_group(global const Word *input, global Word *space, global Word *control, Word count, Word budget,
                 Word stamp) {
    (void)count;
    global Sweep *sweep = sweep_record_at(control, (Word)get_group_id(0));
    Search s = open_search(input, space, sweep, (Word)get_local_id(0), (Word)get_local_size(0), true);
    bool is_leader = s.item == 0 && record_is_current(&sweep->header, input, stamp);
    if (s.item == 0)
        sweep->launch.paused = !is_leader || sweep->result.status != SWEEP_RUNNING;
    barrier(CLK_GLOBAL_MEM_FENCE);
    while (!sweep->launch.paused) {
        run_superstep(&s);
        barrier(CLK_GLOBAL_MEM_FENCE);
        promote_candidates(&s);
        barrier(CLK_GLOBAL_MEM_FENCE);
        if (is_leader) {
            sweep->launch.work += s.item_count; /* for the work-items that waited */
            advance_sweep(&s, budget);
            sweep->launch.paused = should_pause(sweep, budget);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    if (is_leader)
        record_mark_done(&sweep->header);
}
#endif

#ifdef WITH_WIDE
/* One superstep of one sweep, as three launches, so that no work-group waits for another. `item_count` is a
 * whole number of groups. Each group of the first two launches counts itself, so that the third can tell
 * whether the driver really ran them. If not, it leaves the record unstamped, and the host fails the
 * device. */

static inline bool joins_wide_superstep(global Sweep *sweep, global const Word *input, Word stamp) {
    if (!record_is_current(&sweep->header, input, stamp) || sweep->launch.paused)
        return false;
    if (get_local_id(0) == 0)
        atomic_add(&sweep->launch.groups_run, 1);
    return true;
}

KERNEL(LANE_GROUP_SIZE)
void sweep_wide(global const Word *input, global Word *space, global Word *control, Word item_count,
                Word budget, Word stamp) {
    (void)budget;
    global Sweep *sweep = (global Sweep *)control;
    Word items_per_index = sweep->progress.cursor.phase == PHASE_EXPAND ? MOST_ITEMS_PER_MEMBER : 1;
    if (!joins_wide_superstep(sweep, input, stamp) ||
        get_global_id(0) / items_per_index >= indices_left_in_phase(sweep))
        return;
    Search s = open_search(input, space, sweep, (Word)get_global_id(0), item_count, true);
    run_superstep(&s);
}

KERNEL(LANE_GROUP_SIZE)
void sweep_promote(global const Word *input, global Word *space, global Word *control, Word item_count,
                   Word budget, Word stamp) {
    (void)budget;
    global Sweep *sweep = (global Sweep *)control;
    if (!joins_wide_superstep(sweep, input, stamp) || get_global_id(0) >= sweep->candidates.count)
        return;
    Search s = open_search(input, space, sweep, (Word)get_global_id(0), item_count, true);
    promote_candidates(&s);
}

KERNEL(1)
void sweep_advance(global const Word *input, global Word *space, global Word *control, Word item_count,
                   Word budget, Word stamp) {
    global Sweep *sweep = (global Sweep *)control;
    if (!record_is_current(&sweep->header, input, stamp))
        return;
    if (!sweep->launch.paused) {
        if (sweep->launch.groups_run != 2 * item_count / LANE_GROUP_SIZE)
            return;
        Search s = open_search(input, space, sweep, 0, item_count, true);
        sweep->launch.groups_run = 0;
        advance_sweep(&s, budget);
        sweep->launch.paused = sweep_launch_is_over(sweep, budget);
    }
    record_mark_done(&sweep->header);
}
#endif
