/* The second pass: the frontier as a bitmap, for objects with few operations open at once.
 *
 * Bit m of a state's row means "exactly the slots in m have taken effect, and this is the state". Taking slot
 * i in every configuration at once is then a mask and a shift. The first six slots index the bits of one
 * cell, and the others pick a block of cells, one for each row. The last row is the union of the others, and
 * is where an unconditional transition starts from.
 *
 * Before a return the frontier is closed under the open operations, so that it only has to select. A crashed
 * operation is one that never returns. Nothing is ever dropped: a verdict is exact.
 *
 * All of it is in local memory, indexed last by work-item so that neighbours use different banks. */

enum { CELL_SLOTS = 6, CELL_SLOT_MASK = (1 << CELL_SLOTS) - 1, FEW_ROWS = 8 };
enum { USUAL_SLOTS = 3 }; /* so many are open more often than not */
/* Each slot beyond a cell's doubles the cells. */
enum { BITMAP_SLOTS = BITMAP_CELLS > BITMAP_LEAST_CELLS ? 14 : CELL_SLOTS + 1 };
/* With more blocks than this for each return, over more than a short stretch, the list is faster. */
enum { BLOCKS_PER_RETURN = 32, SPARE_BLOCKS = 2048 };

typedef struct {
    Bits cells[BITMAP_CELLS][LANE_GROUP_SIZE];
    Bits movable[CELL_SLOTS][LANE_GROUP_SIZE]; /* lacking(slot), or 0 if it is closed or negated */
    Word returns[BITMAP_SLOTS][LANE_GROUP_SIZE];
    Half from[BITMAP_SLOTS][LANE_GROUP_SIZE], to[BITMAP_SLOTS][LANE_GROUP_SIZE]; /* rows, by slot */
} BitmapMemory;

typedef struct {
    local BitmapMemory *memory;
    Word rows;          /* in a block */
    Word blocks;        /* that have been cleared */
    Word open, negated; /* sets of slots */
} Bitmap;

#define OWN(b, field, index) (b)->memory->field[index][get_local_id(0)]
#define CELL(b, block, row) OWN(b, cells, (block) * (b)->rows + (row))
#define ANY_STATE(b, block) CELL(b, block, (b)->rows - 1)

static constant Bits lacking_by_slot[CELL_SLOTS] = {0x5555555555555555UL, 0x3333333333333333UL,
                                                    0x0f0f0f0f0f0f0f0fUL, 0x00ff00ff00ff00ffUL,
                                                    0x0000ffff0000ffffUL, 0x00000000ffffffffUL};

/* The bits of a cell whose index lacks a slot. */
static inline Bits lacking(Word slot) { return lacking_by_slot[slot]; }

/* Adds configurations to one row of a block, and returns those that are new. */
static INLINE Bits add_to_row(const Bitmap *b, Word block, Word row, Bits reached) {
    Bits before = CELL(b, block, row);
    CELL(b, block, row) = before | reached;
    ANY_STATE(b, block) |= reached;
    return reached & ~before;
}

/* The configurations in a row that lack a slot, moved to where they are with it. */
static INLINE Bits with_slot(const Bitmap *b, Word block, Word row, Word slot) {
    return slot < CELL_SLOTS ? (CELL(b, block, row) & lacking(slot)) << (1U << slot)
                             : CELL(b, block ^ 1U << (slot - CELL_SLOTS), row);
}

static INLINE Bits take(const Bitmap *b, Word block, Word slot) {
    Word from = OWN(b, from, slot);
    if (!(b->negated >> slot & 1))
        return add_to_row(b, block, OWN(b, to, slot), with_slot(b, block, from, slot));
    Bits fresh = 0;
    ROLLED
    for (Word row = 0; row < b->rows - 1; row++)
        if (row != from)
            fresh |= add_to_row(b, block, row, with_slot(b, block, row, slot));
    return fresh;
}

/* Takes each of a cell's slots that is open and not negated, and says whether another round could add more.
 * Which slots are open is as good as random, so rather than ask, it takes a closed one with an empty mask. */
static INLINE bool take_round(const Bitmap *b, Word block) {
    Bits fresh = 0, any = ANY_STATE(b, block);
    UNROLLED
    for (Word slot = 0; slot < CELL_SLOTS; slot++) {
        if (slot >= USUAL_SLOTS && !((b->open & CELL_SLOT_MASK) >> slot))
            break;
        Bits reached = (CELL(b, block, OWN(b, from, slot)) & OWN(b, movable, slot)) << (1U << slot);
        Bits before = CELL(b, block, OWN(b, to, slot));
        CELL(b, block, OWN(b, to, slot)) = before | reached;
        ANY_STATE(b, block) = any |= reached;
        fresh |= slot ? reached & ~before : 0; /* every other slot comes after the first */
    }
    return fresh;
}

static INLINE void close_block(const Bitmap *b, Word block) {
    for (bool grew = true; grew;) {
        grew = take_round(b, block);
        for (Word rest = b->negated & CELL_SLOT_MASK; rest; rest &= rest - 1)
            grew |= take(b, block, lowest_bit(rest)) != 0;
    }
}

/* Every new configuration includes a slot that has just been called. A block draws only on lower ones, so one
 * pass will do. */
static INLINE void close_all(const Bitmap *b, Word called) {
    Word high = b->open >> CELL_SLOTS;
    if (called & CELL_SLOT_MASK)
        close_block(b, 0);
    for (Word block = high & -high; block;
         block = (block - high) & high) { /* each subset of the open slots */
        if (!(called & (CELL_SLOT_MASK | block << CELL_SLOTS)))
            continue;
        for (Word rest = block; rest; rest &= rest - 1)
            take(b, block, CELL_SLOTS + lowest_bit(rest));
        if (ANY_STATE(b, block))
            close_block(b, block);
    }
}

static inline Word blocks_for(Word open) {
    return open >> CELL_SLOTS ? 2U << highest_bit(open >> CELL_SLOTS) : 1;
}

static INLINE Bits select_in_block(const Bitmap *b, Word block, Word slot) {
    Bits kept = lacking(slot);
    for (Word row = 0; row < b->rows; row++)
        CELL(b, block, row) = CELL(b, block, row) >> (1U << slot) & kept;
    return ANY_STATE(b, block);
}

/* Keeps the configurations that have taken the slot, and frees it. False if there are none. */
static INLINE bool return_slot(Bitmap *b, Word slot) {
    Word high = b->open >> CELL_SLOTS, bit = 1U << slot >> CELL_SLOTS;
    Bits alive = 0;
    if (bit) {
        Word others = high ^ bit, block = 0;
        do {
            alive |= ANY_STATE(b, block | bit);
            for (Word row = 0; row < b->rows; row++) {
                CELL(b, block, row) = CELL(b, block | bit, row);
                CELL(b, block | bit, row) = 0;
            }
            block = (block - others) & others;
        } while (block);
    } else {
        OWN(b, movable, slot) = 0;
        alive = select_in_block(b, 0, slot);
        for (Word block = high & -high; block; block = (block - high) & high)
            alive |= select_in_block(b, block, slot);
    }
    b->open ^= 1U << slot;
    b->negated &= b->open;
    return alive;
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

/* False if the cells cannot hold so many slots. */
static INLINE bool make_room_for(Bitmap *b, Word slot) {
    Word blocks = blocks_for(1U << slot);
    if (slot >= BITMAP_SLOTS || blocks * b->rows > BITMAP_CELLS)
        return false;
    for (; b->blocks < blocks; b->blocks++)
        ROLLED
    for (Word row = 0; row < b->rows; row++)
        CELL(b, b->blocks, row) = 0;
    return true;
}

static INLINE Word rows_in_bitmap(const Bitmap *b) {
    Word rows = 0;
    for (Word rest = b->open; rest; rest &= rest - 1)
        rows |= 1U << OWN(b, from, lowest_bit(rest)) | 1U << OWN(b, to, lowest_bit(rest));
    for (Word block = 0; block < blocks_for(b->open); block++)
        ROLLED
    for (Word row = 0; row < ANY_ROW; row++)
        rows |= (Word)(CELL(b, block, row) != 0) << row;
    return rows & ~(1U << ANY_ROW);
}

static INLINE Bitmap first_bitmap(local BitmapMemory *memory, Word rows) {
    Bitmap b = {memory, rows, 0, 0, 0};
    make_room_for(&b, 0);
    CELL(&b, 0, 0) = ANY_STATE(&b, 0) = 1;
    ROLLED
    for (Word slot = 0; slot < CELL_SLOTS; slot++) {
        OWN(&b, returns, slot) = NONE;
        OWN(&b, movable, slot) = OWN(&b, from, slot) = OWN(&b, to, slot) = 0;
    }
    return b;
}

/* Puts the cursor's operation in a slot, and returns its return. */
static INLINE Word call_slot(Bitmap *b, Word slot, Word from, Word to, const Cursor *c) {
    OWN(b, from, slot) = (Half)from;
    OWN(b, to, slot) = (Half)to;
    b->open |= 1U << slot;
    if (c->code.flags_and_key & CODE_NEGATED)
        b->negated |= 1U << slot;
    else if (slot < CELL_SLOTS)
        OWN(b, movable, slot) = lacking(slot);
    return OWN(b, returns, slot) = c->code.flags_and_key & CODE_CRASHED ? NONE : return_at(c->due, slot);
}

static INLINE ObjectStatus sweep_bitmap(Cursor *c, local BitmapMemory *memory, Word rows, bool names_rows,
                                        Word budget, Word *time) {
    Bitmap b = first_bitmap(memory, rows);
    RowNames names = first_row_names();
    for (Word next = NONE, credit = SPARE_BLOCKS;;) {
        Word was_open = b.open;
        for (; calls_before(c, next); cursor_next(c)) {
            Word slot = lowest_bit(~b.open), from = c->code.from & (rows - 1), to = c->code.to;
            if (slot >= CELL_SLOTS && !make_room_for(&b, slot))
                return OBJECT_UNDECIDED;
            if (names_rows) {
                if (!has_rows_for_a_transition(&names))
                    names.used = rows_in_bitmap(&b);
                if (!has_rows_for_a_transition(&names))
                    return OBJECT_UNDECIDED;
                from = row_for(&names, c->code.from);
                to = row_for(&names, c->code.to);
            }
            next = min(next, call_slot(&b, slot, from, to, c));
        }
        if (next == NONE)
            return OBJECT_VALID;
        if (b.open >> CELL_SLOTS) {
            Word blocks = 1U << popcount(b.open >> CELL_SLOTS);
            if (blocks > min(credit, budget))
                return OBJECT_UNDECIDED;
            credit = min(credit + BLOCKS_PER_RETURN, (Word)SPARE_BLOCKS) - blocks;
            budget -= blocks;
        }
        /* The next return is found first, so that the processor has it by the time that it is needed. */
        Word returning = next;
        OWN(&b, returns, slot_of(returning)) = NONE;
        next = earliest_return(&b);
        close_all(&b, b.open ^ was_open);
        if (!return_slot(&b, slot_of(returning))) {
            *time = time_of(returning);
            return OBJECT_INVALID;
        }
    }
}

static INLINE void read_by_bitmap(global const Word *input, global const Word *space,
                                  global const ObjectRecord *record, local BitmapMemory *memory, Word rows,
                                  bool is_plain, Word budget, Readings *readings) {
    Cursor c = open_cursor(input, space, record, readings->exact_nil_reads, is_plain);
    bool names_rows = rows == MOST_ROWS && needs_row_names(block_of(input, record));
    ObjectStatus status = sweep_bitmap(&c, memory, rows, names_rows, budget, &readings->time);
    next_reading(readings, status, c.seen);
}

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
    Readings readings =
        first_reading(!(block->flags & BLOCK_NO_BITMAP) && record->crashed + USUAL_SLOTS <= BITMAP_SLOTS);
    while (readings.goes_on)
        if (block->state_count < FEW_ROWS && is_plain_block(block))
            read_by_bitmap(input, space, record, &memory, FEW_ROWS, true, budget, &readings);
        else
            read_by_bitmap(input, space, record, &memory,
                           block->state_count < FEW_ROWS ? FEW_ROWS : MOST_ROWS, false, budget, &readings);
    record->status = readings.status == OBJECT_UNDECIDED ? OBJECT_FOR_LIST : readings.status;
    record->time = readings.time;
}
