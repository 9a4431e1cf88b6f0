/* The trail: the steps that led to the frontier, from which the host reads a witness. It is a tree in an
 * array. Each TrailStep names its parent, and each configuration names its last step. It is recorded only
 * under SWEEP_TRACE, by a work-item that has the sweep to itself. */

static inline void append_trail_step(const Search *s, global Configuration *c, Word source, Word choice,
                                     StepResult result) {
    if (!(s->flags & SWEEP_TRACE))
        return;
    global Sweep *sweep = s->sweep;
    if (sweep->trail.count == sweep->trail.capacity) {
        sweep->result.status = SWEEP_OVERFLOWED;
        return;
    }
    KERNEL_ASSERT(c->trail == NONE || c->trail < sweep->trail.count);
    TrailStep step = {c->trail, source, choice << TRAIL_CHOICE_SHIFT | (Word)result, NONE};
    s->trail[sweep->trail.count] = step;
    c->trail = sweep->trail.count++;
}

/* One step for each of a set of operations that were hidden, or that read. */
static inline void append_trail_steps(const Search *s, global Configuration *c, Slots slots,
                                      StepResult result) {
    if (s->flags & SWEEP_TRACE)
        for (Word slot = take_first(&slots); slot != NONE; slot = take_first(&slots))
            append_trail_step(s, c, s->slots[slot].event, 0, result);
}

/* These two take back the steps of a successor that the frontier has refused. */
static inline Word trail_mark(const Search *s) { return s->flags & SWEEP_TRACE ? s->sweep->trail.count : 0; }

static inline void rewind_trail(const Search *s, Word mark) {
    if (s->flags & SWEEP_TRACE)
        s->sweep->trail.count = mark;
}

/* Keeps only the paths to the survivors in a range of the frontier, by mark and compact. A parent precedes
 * its children and the order is kept, so what remains for a single survivor is its path from first step to
 * last. */
static void compact_trail(Search *s, Word from, Word to) {
    global SweepTrailSize *size = &s->sweep->trail;
    global TrailStep *trail = s->trail;
    /* Mark the steps to keep. */
    for (Word i = from; i < to; i++) {
        global Configuration *c = frontier_member(s, i);
        if (is_live_survivor(c))
            for (Word t = c->trail; t != NONE && trail[t].moved == NONE; t = trail[t].parent)
                trail[t].moved = 0;
    }
    /* Give them their new indices, and update all that names them. */
    Word kept = 0;
    for (Word t = 0; t < size->count; t++) {
        if (trail[t].moved == NONE)
            continue;
        trail[t].moved = kept++;
        if (trail[t].parent != NONE)
            trail[t].parent = trail[trail[t].parent].moved;
    }
    for (Word i = from; i < to; i++) {
        global Configuration *c = frontier_member(s, i);
        if (is_live_survivor(c) && c->trail != NONE)
            c->trail = trail[c->trail].moved;
    }
    /* Move them down. */
    for (Word t = 0; t < size->count; t++) {
        TrailStep step = trail[t];
        Word place = step.moved;
        step.moved = NONE;
        if (place != NONE)
            trail[place] = step;
    }
    s->work += size->count;
    size->count = kept;
    size->threshold = kept + (size->capacity - kept) / 3;
}
