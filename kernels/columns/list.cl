/* The third pass: the frontier as a short list in private memory, for the objects that the bitmap left, which
 * have many operations open or crashed.
 *
 * It is the sweep of kernels/sweep with each configuration in one word, and with the same rules: dominance,
 * eager reads, hiding, twins and wanted (docs/algorithm.md). When a list is full it drops configurations.
 * What remains is still real, so it can then prove an object valid, but not invalid. */

enum { LIST_SLOTS = 16, LIST_CRASHED = 28, LIST_SURVIVORS = 16, LIST_CANDIDATES = 32 };
/* An object gets the second of these, and the first for each operation. Beyond that the sweep is faster. */
enum { MOST_COMPARISONS_PER_OPERATION = 512, LEAST_COMPARISONS = 4096 };

/* ---- Configurations in one word ----
 *
 *     bits   63-60             59-32                          31-16             15-0
 *            the state's row   the crashed operations spent   the slots spent   the slots owed
 *
 * Each crashed operation has a bit of its own, in order of call. */
typedef Bits PackedConfiguration;
enum { SPENT_SHIFT = LIST_SLOTS, CRASHED_SHIFT = 2 * LIST_SLOTS, ROW_SHIFT = CRASHED_SHIFT + LIST_CRASHED };

static inline Word owed_in(PackedConfiguration c) { return (Half)c; }
static inline Word spent_in(PackedConfiguration c) { return (Half)(c >> SPENT_SHIFT); }
static inline Word crashed_in(PackedConfiguration c) {
    return (Word)(c >> CRASHED_SHIFT) & ((1U << LIST_CRASHED) - 1);
}
static inline Word row_of(PackedConfiguration c) { return (Word)(c >> ROW_SHIFT); }

/* A has no bit that B lacks, so it owes no more and has spent no more; and their rows are equal. This is the
 * inner loop, where one test of both is faster than two. tests/sweep/test_columns.c holds it to the plain
 * form. */
static inline bool packed_dominates(PackedConfiguration a, PackedConfiguration b) {
    Bits only_in_a = a & ~b, row_difference = (a ^ b) >> ROW_SHIFT;
    return !(only_in_a | row_difference);
}

/* ---- Pending operations ---- */

/* A row for each of 16 slots, in one word that can stay in a register. */
typedef Bits RowBySlot;

static inline Word row_in(RowBySlot rows, Word slot) { return (Word)(rows >> ROW_BITS * slot) & ANY_ROW; }

static inline RowBySlot with_row(RowBySlot rows, Word slot, Word row) {
    return (rows & ~((Bits)ANY_ROW << ROW_BITS * slot)) | (Bits)row << ROW_BITS * slot;
}

/* A bit for each row that some slots' transitions name, but for ANY_ROW. */
static inline Word rows_named(RowBySlot from, RowBySlot to, Word slots) {
    Word rows = 0;
    for (; slots; slots &= slots - 1)
        rows |= 1U << row_in(from, lowest_bit(slots)) | 1U << row_in(to, lowest_bit(slots));
    return rows & ~(1U << ANY_ROW);
}

/* The operations that may still take effect. A set of live ones has a bit for each slot, and a set of crashed
 * ones a bit for each in order of call. Writes are those from ANY_ROW. */
typedef struct {
    Word open, reads, negated; /* sets of live ones */
    RowBySlot from, to;
    Word returns[LIST_SLOTS];                      /* by slot: as from return_at */
    Half live_from[MOST_ROWS], live_to[MOST_ROWS]; /* by row: the live ones that go from it, and to it */
    Word crashed_count;
    Word crashed_from[MOST_ROWS], crashed_to[MOST_ROWS]; /* by row: the same for crashed ones */
    unsigned char crashed_rows[LIST_CRASHED];            /* of each: from << ROW_BITS | to */
} PendingOperations;

/* The frontier. Between returns it is the survivors. During one, the candidates are the configurations in
 * which the returning operation has yet to take effect. */
typedef struct {
    PackedConfiguration survivors[LIST_SURVIVORS], candidates[LIST_CANDIDATES];
    Word survivor_count, candidate_count;
    Word work;  /* comparisons */
    bool lossy; /* a list has been full */
} ConfigurationLists;

/* The open operations, other than writes, that are possible in a state: the plain ones that go from it, and
 * the negated ones that name another. */
static inline Word accepted_in(const PendingOperations *p, Word row) {
    return p->live_from[row] ^ p->negated;
}

static inline void add_crashed(PendingOperations *p, Word from, Word to) {
    KERNEL_ASSERT(p->crashed_count < LIST_CRASHED && from <= ANY_ROW && to < ANY_ROW);
    p->crashed_from[from] |= 1U << p->crashed_count;
    p->crashed_to[to] |= 1U << p->crashed_count;
    p->crashed_rows[p->crashed_count++] = (unsigned char)(from << ROW_BITS | to);
}

/* Every survivor owes the operation, unless it is a read that is possible at once. */
static inline void add_live(PendingOperations *p, ConfigurationLists *lists, Word slot, Word from, Word to,
                            const OperationCursor *c) {
    Word bit = 1U << slot;
    KERNEL_ASSERT(!(p->open & bit) && from <= ANY_ROW && to < ANY_ROW);
    p->open |= bit;
    p->reads |= from == to ? bit : 0;
    p->negated |= c->code.flags_and_key & CODE_NEGATED ? bit : 0;
    p->from = with_row(p->from, slot, from);
    p->to = with_row(p->to, slot, to);
    p->returns[slot] = return_at(c->due, slot);
    p->live_from[from] |= (Half)bit;
    p->live_to[to] |= (Half)bit;
    for (Word i = 0; i < lists->survivor_count; i++)
        lists->survivors[i] |= bit & ~(p->reads & accepted_in(p, row_of(lists->survivors[i])));
}

/* Frees a slot, and returns the next pending return, or NONE. */
static inline Word remove_live(PendingOperations *p, Word slot) {
    Word others = ~(1U << slot), earliest = NONE;
    KERNEL_ASSERT(p->open >> slot & 1);
    p->open &= others;
    p->reads &= others;
    p->negated &= others;
    p->live_from[row_in(p->from, slot)] &= (Half)others;
    p->live_to[row_in(p->to, slot)] &= (Half)others;
    for (Word rest = p->open; rest; rest &= rest - 1)
        earliest = min(earliest, p->returns[lowest_bit(rest)]);
    return earliest;
}

/* For the rule of wanted steps: the rows from which crashed transitions lead, directly or through one
 * another, to a row that an open operation accepts. */
static inline Word rows_that_lead(const PendingOperations *p) {
    Word leading = 0, rest = ((1U << p->crashed_count) - 1) & ~p->crashed_from[ANY_ROW];
    for (Word before = 0; rest != before;) {
        before = rest;
        for (Word each = rest; each; each &= each - 1) {
            Word rows = p->crashed_rows[lowest_bit(each)], to = rows & ANY_ROW;
            if (accepted_in(p, to) || leading >> to & 1) {
                leading |= 1U << (rows >> ROW_BITS);
                rest &= ~(1U << lowest_bit(each));
            }
        }
    }
    return leading;
}

/* ---- Returns. `returning` is the set of the one slot that returns. ---- */

/* No survivor dominates another. */
static inline void add_survivor(ConfigurationLists *lists, PackedConfiguration c, Word returning) {
    KERNEL_ASSERT(!(owed_in(c) & (returning | spent_in(c))));
    c &= ~((PackedConfiguration)returning << SPENT_SHIFT);
    lists->work += lists->survivor_count;
    for (Word i = 0; i < lists->survivor_count; i++)
        if (packed_dominates(lists->survivors[i], c))
            return;
    Word kept = 0;
    for (Word i = 0; i < lists->survivor_count; i++)
        if (!packed_dominates(c, lists->survivors[i]))
            lists->survivors[kept++] = lists->survivors[i];
    if (kept < LIST_SURVIVORS)
        lists->survivors[kept++] = c;
    else
        lists->lossy = true;
    lists->survivor_count = kept;
}

/* The candidates are expanded in order as they are added, so one that a later one dominates is not
 * removed. */
static inline void add_candidate(ConfigurationLists *lists, PackedConfiguration c) {
    lists->work += lists->candidate_count;
    for (Word i = 0; i < lists->candidate_count; i++)
        if (packed_dominates(lists->candidates[i], c))
            return;
    if (lists->candidate_count < LIST_CANDIDATES)
        lists->candidates[lists->candidate_count++] = c;
    else
        lists->lossy = true;
}

static inline bool no_survivor_dominates_another(const ConfigurationLists *lists) {
    for (Word i = 0; i < lists->survivor_count; i++)
        for (Word j = 0; j < lists->survivor_count; j++)
            if (i != j && packed_dominates(lists->survivors[i], lists->survivors[j]))
                return false;
    return true;
}

/* Completes a move whose operation has been marked as spent: the state changes, a write hides the other
 * writes, and reads are taken eagerly. The result survives if the returning operation has now taken
 * effect. */
static inline void add_successor(const PendingOperations *p, ConfigurationLists *lists, PackedConfiguration c,
                                 Word from, Word to, Word returning) {
    Word no_longer_owed = (from == ANY_ROW ? p->live_from[ANY_ROW] : 0) | (p->reads & accepted_in(p, to));
    c = (c & ~(PackedConfiguration)no_longer_owed & ~((PackedConfiguration)ANY_ROW << ROW_SHIFT)) |
        (PackedConfiguration)to << ROW_SHIFT;
    if ((spent_in(c) | (p->reads & ~owed_in(c))) & returning)
        add_survivor(lists, c, returning);
    else
        add_candidate(lists, c);
}

static inline bool has_earlier_twin(const PendingOperations *p, Word slot, Word twins) {
    for (; twins; twins &= twins - 1)
        if (p->returns[lowest_bit(twins)] < p->returns[slot])
            return true;
    return false;
}

/* Whether one of the `waiting` slots could use a state, directly or by way of crashed operations. */
static inline bool row_is_wanted(const PendingOperations *p, Word row, Word waiting, Word leading) {
    return accepted_in(p, row) & waiting || leading >> row & 1;
}

/* Adds the successors by each live operation, and then by each crashed one. `leading` is from
 * rows_that_lead. */
static inline void expand_packed(const PendingOperations *p, ConfigurationLists *lists, PackedConfiguration c,
                                 Word returning, Word leading) {
    Word row = row_of(c), unspent = p->open & ~p->reads & ~spent_in(c), waiting = owed_in(c) | unspent;
    for (Word rest = unspent & (p->live_from[row] | p->live_from[ANY_ROW]); rest; rest &= rest - 1) {
        Word slot = lowest_bit(rest), bit = 1U << slot;
        Word from = row_in(p->from, slot), to = row_in(p->to, slot);
        bool can_wait = from == ANY_ROW && bit != returning;
        if ((can_wait && !row_is_wanted(p, to, waiting, leading)) ||
            has_earlier_twin(p, slot, unspent & p->live_from[from] & p->live_to[to] & ~bit))
            continue;
        PackedConfiguration taken = (c & ~(Bits)bit) | (Bits)bit << SPENT_SHIFT;
        add_successor(p, lists, taken, from, to, returning);
    }
    for (Word rest = (p->crashed_from[row] | p->crashed_from[ANY_ROW]) & ~crashed_in(c); rest;) {
        Word index = lowest_bit(rest);
        Word from = p->crashed_rows[index] >> ROW_BITS, to = p->crashed_rows[index] & ANY_ROW;
        rest &= ~(p->crashed_from[from] & p->crashed_to[to]); /* the first of its twins stands for all */
        bool has_live_twin = unspent & p->live_from[from] & p->live_to[to];
        if (row_is_wanted(p, to, waiting, leading) && !has_live_twin)
            add_successor(p, lists, c | (Bits)1 << (CRASHED_SHIFT + index), from, to, returning);
    }
}

/* A survivor that does not owe the returning operation survives again. If that is a write that was hidden, it
 * may yet be taken, so the survivor is expanded too. */
static inline void serve_return(const PendingOperations *p, ConfigurationLists *lists, Word returning) {
    Word kept = 0;
    lists->candidate_count = 0;
    for (Word i = 0; i < lists->survivor_count; i++) {
        PackedConfiguration c = lists->survivors[i];
        if (owed_in(c) & returning || !((spent_in(c) | p->reads) & returning))
            lists->candidates[lists->candidate_count++] = c;
        if (!(owed_in(c) & returning))
            lists->survivors[kept++] = c;
    }
    lists->survivor_count = 0;
    for (Word i = 0; i < kept; i++)
        add_survivor(lists, lists->survivors[i], returning);
    Word leading = lists->candidate_count ? rows_that_lead(p) : 0;
    for (Word i = 0; i < lists->candidate_count; i++)
        expand_packed(p, lists, lists->candidates[i], returning, leading);
    lists->work += 1 + lists->candidate_count;
    KERNEL_ASSERT(no_survivor_dominates_another(lists));
}

/* ---- One object ---- */

/* A bit for each row that a pending operation names or a survivor is in. */
static inline Word rows_in_lists(const PendingOperations *p, const ConfigurationLists *lists) {
    Word rows = rows_named(p->from, p->to, p->open);
    for (Word row = 0; row < ANY_ROW; row++)
        rows |= (Word)(p->crashed_from[row] || p->crashed_to[row]) << row;
    for (Word i = 0; i < lists->survivor_count; i++)
        rows |= 1U << row_of(lists->survivors[i]);
    return rows;
}

/* `budget` is the most comparisons. Sets `*time` if it is invalid. */
static inline ObjectStatus sweep_list(OperationCursor *c, bool names_rows, Word budget, Word *time) {
    PendingOperations p = {0};
    RowNames names = first_row_names();
    ConfigurationLists lists = {.survivor_count = 1};
    for (Word next = NONE; lists.work <= budget; next = remove_live(&p, slot_of(next))) {
        for (; calls_before(c, next); cursor_next(c)) {
            Word slot = lowest_bit(~p.open), from = c->code.from & ANY_ROW, to = c->code.to;
            if (names_rows && !has_rows_for_a_transition(&names))
                names.used = rows_in_lists(&p, &lists);
            if (slot == LIST_SLOTS || !has_rows_for_a_transition(&names))
                return OBJECT_UNDECIDED;
            if (names_rows) {
                from = row_for(&names, c->code.from);
                to = row_for(&names, c->code.to);
            }
            if (c->code.flags_and_key & CODE_CRASHED) {
                add_crashed(&p, from, to);
            } else {
                add_live(&p, &lists, slot, from, to, c);
                next = min(next, p.returns[slot]);
            }
        }
        if (next == NONE)
            return OBJECT_VALID;
        serve_return(&p, &lists, 1U << slot_of(next));
        if (!lists.survivor_count) {
            *time = time_of(next);
            return lists.lossy ? OBJECT_UNDECIDED : OBJECT_INVALID;
        }
    }
    return OBJECT_UNDECIDED;
}

/* This is the last pass, so it stamps the records. One whose status is still before OBJECT_FOR_LIST was
 * missed by an earlier pass, and is left unstamped for the host to notice. */
KERNEL(LANE_GROUP_SIZE)
void check_by_list(global const Word *input, global Word *space, global Word *control, Word count,
                   Word budget, Word stamp) {
    global ObjectRecord *record = (global ObjectRecord *)control + get_global_id(0);
    if (get_global_id(0) >= count || !record_is_current(&record->header, input, stamp) ||
        record->status < OBJECT_FOR_LIST)
        return;
    if (record->status == OBJECT_FOR_LIST) {
        input += record->header.input;
        space += record->header.space;
        global const ColumnBlock *block = block_of(input, record);
        budget = min(budget, LEAST_COMPARISONS + MOST_COMPARISONS_PER_OPERATION * record->count);
        NilReadTries tries = first_try(!(block->flags & BLOCK_NO_LIST) && record->crashed <= LIST_CRASHED);
        while (tries.needs_another) {
            OperationCursor c = open_cursor(input, space, record, tries.exact_nil_reads, false);
            ObjectStatus status = sweep_list(&c, needs_row_names(block), budget, &tries.time);
            record_try(&tries, status, c.seen);
        }
        record->status = tries.status;
        record->time = tries.time;
    }
    record_mark_done(&record->header);
}
