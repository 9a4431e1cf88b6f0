/* The sweep's invariants that are too long to state where they are asserted. Only KERNEL_ASSERT calls these,
 * so a device never sees them. They hold between supersteps. */
#ifndef __OPENCL_VERSION__

/* The table at the top of sweep.cl, without its conditions. */
static inline bool sweep_phase_may_follow(SweepPhase next, SweepPhase last) {
    enum {
        ADDING = 1 << PHASE_ADMIT | 1 << PHASE_EXPAND,
        AFTER_RETURN = 1 << PHASE_RANK | 1 << PHASE_CLEAR | 1 << PHASE_ADMIT,
        AFTER_TRIM = 1 << PHASE_EXPAND | AFTER_RETURN,
        AFTER_ROUND = 1 << PHASE_TALLY | 1 << PHASE_EXPAND | AFTER_RETURN
    };
    static const Word successors[] = {[PHASE_CLEAR] = 1 << PHASE_ADMIT,
                                      [PHASE_ADMIT] = AFTER_ROUND | 1 << PHASE_GROW,
                                      [PHASE_EXPAND] = AFTER_ROUND | 1 << PHASE_GROW,
                                      [PHASE_TALLY] = 1 << PHASE_TALLY | 1 << PHASE_DROP | AFTER_TRIM,
                                      [PHASE_DROP] = AFTER_TRIM,
                                      [PHASE_GROW] = 1 << PHASE_RELINK,
                                      [PHASE_RELINK] = ADDING,
                                      [PHASE_RANK] = 1 << PHASE_CHOOSE,
                                      [PHASE_CHOOSE] = 0};
    return successors[last] >> next & 1;
}

/* A member owes and has spent only open operations, and none both. The hash relies on `owed_unless_spent`. A
 * survivor has given up the returning slot, and has no substep of it pending. */
static inline bool member_slots_are_consistent(const Search *s, global Configuration *c) {
    Word returning = s->sweep->progress.returning;
    Slots held = either(c->owed, c->spent);
    Slots open = c->survives ? without(s->sets->open, only(returning)) : s->sets->open;
    return slots_are_subset(held, open) && !overlap(c->owed, c->spent) &&
           !overlap(c->spent, s->sets->reads) &&
           slots_are_subset(both(s->sets->owed_unless_spent, open), held) &&
           (!c->mid_operation || has(open, c->mid_operation - 1));
}

/* A member has spent no more of a class than has crashed so far, and has overused no class that is
 * counted. */
static inline bool member_counts_are_consistent(const Search *s, global Configuration *c) {
    for (Word i = 0; i < s->sweep->progress.active_classes; i++) {
        Word class_index = s->classes[i].active;
        CountField field = s->fields[class_index];
        Word counts = counts_of(c)[field.word];
        bool is_overused = counts >> field.shift & (field.mask + 1);
        if (packed_count_of(counts, field) > s->classes[class_index].members ||
            (is_overused && class_is_counted(s->counted[field.word], field)))
            return false;
    }
    return true;
}

/* These checks look at the members last added, up to this many. That is all of a small frontier, and keeps a
 * large one's check from costing more than its search. */
enum { MOST_MEMBERS_CHECKED = 32 };

static inline Word first_member_checked(const Search *s) {
    return s->sweep->frontier.count - min(s->sweep->frontier.count, (Word)MOST_MEMBERS_CHECKED);
}

static inline bool live_members_are_consistent(const Search *s) {
    for (Word i = first_member_checked(s); i < s->sweep->frontier.count; i++) {
        global Configuration *c = frontier_member(s, i);
        if (!c->removed && !(member_slots_are_consistent(s, c) && member_counts_are_consistent(s, c)))
            return false;
    }
    return true;
}

/* Compares pairs in full, so it does not rely on hashes, signatures or cells. */
static inline bool no_live_member_dominates_another(const Search *s) {
    for (Word i = first_member_checked(s); i < s->sweep->frontier.count; i++) {
        global Configuration *a = frontier_member(s, i);
        for (Word j = i + 1; j < s->sweep->frontier.count && !a->removed; j++) {
            global Configuration *b = frontier_member(s, j);
            if (!b->removed && (dominates(s, a, b) || dominates(s, b, a)))
                return false;
        }
    }
    return true;
}

#endif
