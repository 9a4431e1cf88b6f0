/* The paths that led to the frontier, as a tree of footprints, from which a witness is read. Only a work-item
 * that has the sweep to itself records them. */

static inline void leave_footprint(const Search *s, global Configuration *c, Word source, Word choice,
                                   StepResult result) {
    if (!(s->flags & SWEEP_TRACE))
        return;
    global Sweep *sweep = s->sweep;
    if (sweep->trail_count == sweep->trail_capacity) {
        sweep->status = SWEEP_OVERFLOWED;
        return;
    }
    TrailStep footprint = {c->trail, source, choice << TRAIL_CHOICE_SHIFT | (Word)result, NONE};
    s->trail[sweep->trail_count] = footprint;
    c->trail = sweep->trail_count++;
}

/* Footprints for a set of operations that were hidden, or that read. */
static inline void leave_footprints(const Search *s, global Configuration *c, Slots slots,
                                    StepResult result) {
    if (s->flags & SWEEP_TRACE)
        for (Word slot = take_first(&slots); slot != NONE; slot = take_first(&slots))
            leave_footprint(s, c, s->slots[slot].event, 0, result);
}

static inline Word trail_mark(const Search *s) { return s->flags & SWEEP_TRACE ? s->sweep->trail_count : 0; }

static inline void rewind_trail(const Search *s, Word mark) {
    if (s->flags & SWEEP_TRACE)
        s->sweep->trail_count = mark;
}

/* Keeps only the paths to the survivors in a range of the frontier. A parent precedes its children, so one
 * pass moves them down; for a single survivor what remains is its path, in order. */
static void compact_trail(Search *s, Word from, Word to) {
    global Sweep *sweep = s->sweep;
    global TrailStep *trail = s->trail;
    for (Word i = from; i < to; i++)
        if (at(s, i)->finished && !at(s, i)->gone)
            for (Word f = at(s, i)->trail; f != NONE && trail[f].moved == NONE; f = trail[f].parent)
                trail[f].moved = 0;
    Word count = 0;
    for (Word f = 0; f < sweep->trail_count; f++) {
        if (trail[f].moved == NONE)
            continue;
        trail[f].moved = count++;
        if (trail[f].parent != NONE)
            trail[f].parent = trail[trail[f].parent].moved;
    }
    for (Word i = from; i < to; i++)
        if (at(s, i)->finished && !at(s, i)->gone && at(s, i)->trail != NONE)
            at(s, i)->trail = trail[at(s, i)->trail].moved;
    for (Word f = 0; f < sweep->trail_count; f++) {
        TrailStep footprint = trail[f];
        Word place = footprint.moved;
        footprint.moved = NONE;
        if (place != NONE)
            trail[place] = footprint;
    }
    s->work += sweep->trail_count;
    sweep->trail_count = count;
    sweep->trail_threshold = count + (sweep->trail_capacity - count) / 3;
}
