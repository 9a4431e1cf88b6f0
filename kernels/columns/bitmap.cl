/* The second pass: the whole frontier as a bitmap, for objects with few operations open at once. Nothing is
 * pruned or dropped, so a verdict is exact.
 *
 * A configuration is a state and the set of open slots that have taken effect. Read that set as a binary
 * number m. The bitmap has a row for each state, and bit m of the row says whether the frontier has that
 * configuration. To take slot i is to go from m, which lacks bit i, to m + 2^i. So one mask and one shift
 * take it in every configuration at once:
 *
 *     row[to] |= (row[from] & bits_lacking(i)) << 2^i
 *
 * For example, with two slots, a row of 0011 has the sets {} and {0}. Both lack slot 1, and taking it shifts
 * them by 2 to 1100, which is {1} and {0, 1}.
 *
 * Before a return, slots are taken until that adds nothing: the frontier is then saturated. The return of a
 * slot keeps the configurations that have taken it, and frees it, by the opposite shift. A crashed operation
 * is one that never returns.
 *
 * A row is cut into cells of 64 bits. The first six slots, the low ones, index the bits of a cell. The other
 * slots, the high ones, index the slices: a slice is one cell of each row. So a high slot is taken by ORing a
 * cell into another slice. The last row is the union of the others, and is where a write starts from.
 *
 * tests/sweep/test_columns.c holds all this to a plain array of configurations. */

enum { CELL_SLOTS = 6, CELL_SLOT_MASK = (1 << CELL_SLOTS) - 1 };
enum { FEW_ROWS = 8 };    /* a bitmap has this many rows if they are enough, and otherwise MOST_ROWS */
enum { USUAL_SLOTS = 3 }; /* so many are open more often than not */
/* Each high slot doubles the cells. */
enum { BITMAP_SLOTS = BITMAP_CELLS > BITMAP_LEAST_CELLS ? 14 : CELL_SLOTS + 1 };
/* The list is faster on an object that needs more slices than the first of these at each return, for longer
 * than the second can make up for. */
enum { SLICES_PER_RETURN = 32, SPARE_SLICES = 2048 };

/* A work-group's local memory. The last index is the work-item, so that neighbours use different banks. No
 * work-item reads another's part, so there are no barriers. */
typedef struct {
    Bits cells[BITMAP_CELLS][LANE_GROUP_SIZE];
    Bits movable[CELL_SLOTS][LANE_GROUP_SIZE];   /* by slot: bits_lacking(slot), or 0 if closed or negated */
    Word returns[BITMAP_SLOTS][LANE_GROUP_SIZE]; /* by slot: as from return_at, or NONE */
    Half from[BITMAP_SLOTS][LANE_GROUP_SIZE], to[BITMAP_SLOTS][LANE_GROUP_SIZE]; /* by slot: rows */
} BitmapMemory;

typedef struct {
    local BitmapMemory *memory;
    Word rows;          /* including the union */
    Word slices;        /* that have been cleared. Those with a slot that is not open are empty */
    Word open, negated; /* sets of slots */
} Bitmap;

static INLINE Word cell_index(const Bitmap *b, Word slice, Word row) {
    KERNEL_ASSERT(slice < b->slices && row < b->rows);
    return slice * b->rows + row;
}

#define OWN(b, field, index) (b)->memory->field[index][get_local_id(0)]
#define CELL(b, slice, row) OWN(b, cells, cell_index(b, slice, row))
#define ANY_STATE(b, slice) CELL(b, slice, (b)->rows - 1)

static constant Bits bits_lacking_slot[CELL_SLOTS] = {0x5555555555555555UL, 0x3333333333333333UL,
                                                      0x0f0f0f0f0f0f0f0fUL, 0x00ff00ff00ff00ffUL,
                                                      0x0000ffff0000ffffUL, 0x00000000ffffffffUL};

/* The bits of a cell whose configurations have not taken a low slot: bit m is set if m lacks bit `slot`. */
static inline Bits bits_lacking(Word slot) { return bits_lacking_slot[slot]; }

/* The subset of a set that comes next in numerical order, or 0 after the last. To subtract the set is to add
 * its complement and one: the complement fills the gaps, so that the one's carry passes over them. */
static inline Word next_subset(Word subset, Word set) { return (subset - set) & set; }

/* ---- Saturating ---- */

/* Adds configurations to one row of a slice, and returns those that are new. */
static INLINE Bits add_to_row(const Bitmap *b, Word slice, Word row, Bits reached) {
    Bits before = CELL(b, slice, row);
    CELL(b, slice, row) = before | reached;
    ANY_STATE(b, slice) |= reached;
    return reached & ~before;
}

/* The configurations of a row that land in this slice when they take a slot. For a high slot, the slice must
 * be one that has it. */
static INLINE Bits with_slot(const Bitmap *b, Word slice, Word row, Word slot) {
    return slot < CELL_SLOTS ? (CELL(b, slice, row) & bits_lacking(slot)) << (1U << slot)
                             : CELL(b, slice ^ 1U << (slot - CELL_SLOTS), row);
}

/* Takes a slot wherever that leads into this slice, and returns the configurations that are new. A negated
 * read is possible in every state but `from`, and stays in it. */
static INLINE Bits take_slot(const Bitmap *b, Word slice, Word slot) {
    Word from = OWN(b, from, slot);
    if (!(b->negated >> slot & 1))
        return add_to_row(b, slice, OWN(b, to, slot), with_slot(b, slice, from, slot));
    Bits added = 0;
    ROLLED
    for (Word row = 0; row < b->rows - 1; row++)
        if (row != from)
            added |= add_to_row(b, slice, row, with_slot(b, slice, row, slot));
    return added;
}

/* Does what take_slot would for each low slot that is open and not negated, and says whether another round
 * could add more. Which slots are open is as good as random, so a test of each would often be mispredicted.
 * Instead a closed slot is taken too, with a mask of 0. What slot 0 adds needs no other round, since all
 * other slots come after it in this one. */
static INLINE bool take_round(const Bitmap *b, Word slice) {
    Bits added = 0, any = ANY_STATE(b, slice);
    UNROLLED
    for (Word slot = 0; slot < CELL_SLOTS; slot++) {
        if (slot >= USUAL_SLOTS && !((b->open & CELL_SLOT_MASK) >> slot))
            break;
        Bits reached = (CELL(b, slice, OWN(b, from, slot)) & OWN(b, movable, slot)) << (1U << slot);
        Bits before = CELL(b, slice, OWN(b, to, slot));
        CELL(b, slice, OWN(b, to, slot)) = before | reached;
        any |= reached;
        ANY_STATE(b, slice) = any;
        added |= slot ? reached & ~before : 0;
    }
    return added;
}

/* Takes the low slots until that adds nothing. */
static INLINE void saturate_slice(const Bitmap *b, Word slice) {
    for (bool grew = true; grew;) {
        grew = take_round(b, slice);
        for (Word rest = b->negated & CELL_SLOT_MASK; rest; rest &= rest - 1)
            grew |= take_slot(b, slice, lowest_bit(rest)) != 0;
    }
}

/* `called` has the slots called since the frontier was last saturated. Every new configuration has taken one
 * of them, so a slice in which none of them can have been taken is passed over. A slice gains only from
 * slices with a high slot fewer, which have lower indices, so one pass in order is enough. */
static INLINE void saturate_bitmap(const Bitmap *b, Word called) {
    Word high = b->open >> CELL_SLOTS;
    if (called & CELL_SLOT_MASK)
        saturate_slice(b, 0);
    for (Word slice = next_subset(0, high); slice; slice = next_subset(slice, high)) {
        if (!(called & (CELL_SLOT_MASK | slice << CELL_SLOTS)))
            continue;
        for (Word rest = slice; rest; rest &= rest - 1)
            take_slot(b, slice, CELL_SLOTS + lowest_bit(rest));
        if (ANY_STATE(b, slice))
            saturate_slice(b, slice);
    }
}

/* ---- Returns ---- */

/* Returns the slice's union. */
static INLINE Bits select_in_slice(const Bitmap *b, Word slice, Word slot) {
    Bits kept = bits_lacking(slot);
    for (Word row = 0; row < b->rows; row++)
        CELL(b, slice, row) = CELL(b, slice, row) >> (1U << slot) & kept;
    return ANY_STATE(b, slice);
}

/* Shifts each cell down, so that bit m + 2^slot becomes bit m. Returns nonzero if any configuration is
 * left. */
static INLINE Bits select_low_slot(const Bitmap *b, Word slot) {
    Word high = b->open >> CELL_SLOTS;
    OWN(b, movable, slot) = 0;
    Bits left = select_in_slice(b, 0, slot);
    for (Word slice = next_subset(0, high); slice; slice = next_subset(slice, high))
        left |= select_in_slice(b, slice, slot);
    return left;
}

/* Moves each slice that has the slot onto the one that lacks it. Returns nonzero if any configuration is
 * left. */
static INLINE Bits select_high_slot(const Bitmap *b, Word slot) {
    Word bit = 1U << (slot - CELL_SLOTS), others = b->open >> CELL_SLOTS & ~bit, slice = 0;
    Bits left = 0;
    do {
        left |= ANY_STATE(b, slice | bit);
        for (Word row = 0; row < b->rows; row++) {
            CELL(b, slice, row) = CELL(b, slice | bit, row);
            CELL(b, slice | bit, row) = 0;
        }
        slice = next_subset(slice, others);
    } while (slice);
    return left;
}

/* Keeps the configurations that have taken the slot, and frees it. False if there are none. */
static INLINE bool return_slot(Bitmap *b, Word slot) {
    KERNEL_ASSERT(b->open >> slot & 1);
    Bits left = slot < CELL_SLOTS ? select_low_slot(b, slot) : select_high_slot(b, slot);
    b->open ^= 1U << slot;
    b->negated &= b->open;
    return left;
}

static INLINE Word earliest_return(const Bitmap *b) {
    Word earliest = NONE;
    UNROLLED
    for (Word slot = 0; slot < CELL_SLOTS; slot++)
        earliest = min(earliest, OWN(b, returns, slot));
    for (Word rest = b->open >> CELL_SLOTS; rest; rest &= rest - 1)
        earliest = min(earliest, OWN(b, returns, CELL_SLOTS + lowest_bit(rest)));
    return earliest;
}

/* ---- Calls ---- */

/* How many slices there are up to the last that these slots can name. */
static inline Word slices_for(Word slots) {
    return slots >> CELL_SLOTS ? 2U << highest_bit(slots >> CELL_SLOTS) : 1;
}

/* Clears the slices that a slot needs, if no slot has needed them before. False if they do not fit. */
static INLINE bool add_slices_for(Bitmap *b, Word slot) {
    Word slices = slices_for(1U << slot);
    if (slot >= BITMAP_SLOTS || slices * b->rows > BITMAP_CELLS)
        return false;
    while (b->slices < slices) {
        Word slice = b->slices++;
        ROLLED
        for (Word row = 0; row < b->rows; row++)
            CELL(b, slice, row) = 0;
    }
    return true;
}

/* A bit for each row that an open operation names or a configuration is in. It needs MOST_ROWS rows. */
static INLINE Word rows_in_bitmap(const Bitmap *b) {
    Word rows = 0;
    for (Word rest = b->open; rest; rest &= rest - 1)
        rows |= 1U << OWN(b, from, lowest_bit(rest)) | 1U << OWN(b, to, lowest_bit(rest));
    for (Word slice = 0; slice < slices_for(b->open); slice++) {
        ROLLED
        for (Word row = 0; row < ANY_ROW; row++)
            rows |= (Word)(CELL(b, slice, row) != 0) << row;
    }
    return rows & ~(1U << ANY_ROW);
}

/* One configuration: the initial state, with nothing taken. */
static INLINE Bitmap first_bitmap(local BitmapMemory *memory, Word rows) {
    Bitmap b = {memory, rows, 0, 0, 0};
    add_slices_for(&b, 0);
    CELL(&b, 0, 0) = ANY_STATE(&b, 0) = 1;
    ROLLED
    for (Word slot = 0; slot < CELL_SLOTS; slot++) {
        OWN(&b, returns, slot) = NONE;
        OWN(&b, movable, slot) = OWN(&b, from, slot) = OWN(&b, to, slot) = 0;
    }
    return b;
}

/* Puts the cursor's operation in a slot. Returns its pending return, or NONE if it has crashed. */
static INLINE Word call_slot(Bitmap *b, Word slot, Word from, Word to, const OperationCursor *c) {
    KERNEL_ASSERT(!(b->open >> slot & 1) && slices_for(1U << slot) <= b->slices);
    KERNEL_ASSERT(from < b->rows && to < b->rows - 1);
    OWN(b, from, slot) = (Half)from;
    OWN(b, to, slot) = (Half)to;
    b->open |= 1U << slot;
    if (c->code.flags_and_key & CODE_NEGATED)
        b->negated |= 1U << slot;
    else if (slot < CELL_SLOTS)
        OWN(b, movable, slot) = bits_lacking(slot);
    return OWN(b, returns, slot) = c->code.flags_and_key & CODE_CRASHED ? NONE : return_at(c->due, slot);
}

/* ---- One object ---- */

/* Puts the operations that are called before the next return in slots, and updates `*next` to that return.
 * False if they need more slots or rows than there are. */
static INLINE bool call_until_return(Bitmap *b, OperationCursor *c, RowNames *names, bool names_rows,
                                     Word *next) {
    for (; calls_before(c, *next); cursor_next(c)) {
        /* The mask turns CODE_ANY_STATE into the last row. */
        Word slot = lowest_bit(~b->open), from = c->code.from & (b->rows - 1), to = c->code.to;
        if (slot >= CELL_SLOTS && !add_slices_for(b, slot))
            return false;
        if (names_rows) {
            if (!has_rows_for_a_transition(names))
                names->used = rows_in_bitmap(b);
            if (!has_rows_for_a_transition(names))
                return false;
            from = row_for(names, c->code.from);
            to = row_for(names, c->code.to);
        }
        *next = min(*next, call_slot(b, slot, from, to, c));
    }
    return true;
}

/* `budget` is the most slices to visit at returns that have a high slot open. Sets `*time` if it is
 * invalid. */
static INLINE ObjectStatus sweep_bitmap(OperationCursor *c, local BitmapMemory *memory, Word rows,
                                        bool names_rows, Word budget, Word *time) {
    Bitmap b = first_bitmap(memory, rows);
    RowNames names = first_row_names();
    for (Word next = NONE, credit = SPARE_SLICES;;) {
        Word was_open = b.open;
        if (!call_until_return(&b, c, &names, names_rows, &next))
            return OBJECT_UNDECIDED;
        if (next == NONE)
            return OBJECT_VALID;
        if (b.open >> CELL_SLOTS) {
            Word slices = 1U << popcount(b.open >> CELL_SLOTS);
            if (slices > min(credit, budget))
                return OBJECT_UNDECIDED;
            credit = min(credit + SLICES_PER_RETURN, (Word)SPARE_SLICES) - slices;
            budget -= slices;
        }
        /* The return after this one is found first, so that the processor has it by the time that it is
         * needed. */
        Word returning = next;
        OWN(&b, returns, slot_of(returning)) = NONE;
        next = earliest_return(&b);
        saturate_bitmap(&b, b.open ^ was_open);
        if (!return_slot(&b, slot_of(returning))) {
            *time = time_of(returning);
            return OBJECT_INVALID;
        }
    }
}

static INLINE void try_by_bitmap(global const Word *input, global const Word *space,
                                 global const ObjectRecord *record, local BitmapMemory *memory, Word rows,
                                 bool is_plain, Word budget, NilReadTries *tries) {
    OperationCursor c = open_cursor(input, space, record, tries->exact_nil_reads, is_plain);
    bool names_rows = rows == MOST_ROWS && needs_row_names(block_of(input, record));
    ObjectStatus status = sweep_bitmap(&c, memory, rows, names_rows, budget, &tries->time);
    record_try(tries, status, c.seen);
}

/* The usual case, a plain block with few states, is compiled by itself with those facts as constants. */
KERNEL(LANE_GROUP_SIZE)
void check_by_bitmap(global const Word *input, global Word *space, global Word *control, Word count,
                     Word budget, Word stamp) {
    local BitmapMemory memory;
    global ObjectRecord *record = (global ObjectRecord *)control + get_global_id(0);
    if (get_global_id(0) >= count || !record_is_current(&record->header, input, stamp) ||
        record->status != OBJECT_FOR_BITMAP)
        return;
    input += record->header.input;
    space += record->header.space;
    global const ColumnBlock *block = block_of(input, record);
    NilReadTries tries =
        first_try(!(block->flags & BLOCK_NO_BITMAP) && record->crashed + USUAL_SLOTS <= BITMAP_SLOTS);
    while (tries.needs_another)
        if (block->state_count < FEW_ROWS && is_plain_block(block))
            try_by_bitmap(input, space, record, &memory, FEW_ROWS, true, budget, &tries);
        else
            try_by_bitmap(input, space, record, &memory, block->state_count < FEW_ROWS ? FEW_ROWS : MOST_ROWS,
                          false, budget, &tries);
    record->status = tries.status == OBJECT_UNDECIDED ? OBJECT_FOR_LIST : tries.status;
    record->time = tries.time;
}
