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
 * The cells are in local memory, where a work-item's are LANE_GROUP_SIZE apart so that neighbours use
 * different banks. */

#define INLINE inline __attribute__((always_inline))

enum { CELL_SLOTS = 6, FEW_ROWS = 8, MOST_BITMAP_SLOTS = 14 };
/* With more blocks than this for each operation, the list is faster. */
enum { MOST_BLOCKS_PER_OPERATION = 32 };

typedef struct {
    local Bits *cells;
    local Word *returns; /* by slot */
    Word rows;           /* in a block */
    Word blocks;         /* that have been cleared */
    RowBySlot from, to;
    Word open, negated; /* sets of slots */
} Bitmap;

static inline local Bits *cell(const Bitmap *b, Word block, Word row) {
    return b->cells + (block * b->rows + row) * LANE_GROUP_SIZE;
}

static inline local Bits *any_state(const Bitmap *b, Word block) { return cell(b, block, b->rows - 1); }

/* The bits of a cell whose index lacks a slot. */
static inline Bits lacking(Word slot) {
    Bits few = slot & 1 ? 0x3333333333333333UL : 0x5555555555555555UL;
    Bits some = slot & 1 ? 0x00ff00ff00ff00ffUL : 0x0f0f0f0f0f0f0f0fUL;
    Bits most = slot & 1 ? 0x00000000ffffffffUL : 0x0000ffff0000ffffUL;
    return slot & 4 ? most : slot & 2 ? some : few;
}

/* Adds configurations to one row of a block, and returns those that are new. */
static inline Bits add_to_row(const Bitmap *b, Word block, Word row, Bits reached) {
    Bits before = *cell(b, block, row);
    *cell(b, block, row) = before | reached;
    *any_state(b, block) |= reached;
    return reached & ~before;
}

/* What one row of a block gains by a slot's transition from another row. */
static inline Bits moved(const Bitmap *b, Word block, Word row, Word slot) {
    if (slot >= CELL_SLOTS)
        return *cell(b, block ^ 1U << (slot - CELL_SLOTS), row);
    return (*cell(b, block, row) & lacking(slot)) << (1U << slot);
}

static inline Bits take(const Bitmap *b, Word block, Word slot) {
    return add_to_row(b, block, row_in(b->to, slot), moved(b, block, row_in(b->from, slot), slot));
}

static inline Bits take_negated(const Bitmap *b, Word block, Word slot) {
    Bits fresh = 0;
    for (Word row = 0; row < b->rows - 1; row++)
        if (row != row_in(b->from, slot))
            fresh |= add_to_row(b, block, row, moved(b, block, row, slot));
    return fresh;
}

static INLINE void close_block(const Bitmap *b, Word block) {
    Word plain = b->open & ~b->negated, negated = b->negated & ((1U << CELL_SLOTS) - 1);
    Bits fresh;
    do {
        fresh = 0;
#pragma unroll
        for (Word slot = 0; slot < CELL_SLOTS; slot++)
            if (plain >> slot & 1)
                fresh |= take(b, block, slot);
        for (Word rest = negated; rest; rest &= rest - 1)
            fresh |= take_negated(b, block, lowest_bit(rest));
    } while (fresh);
}

/* Every new configuration includes a slot that has just been called. A block draws only on lower ones, so one
 * pass will do. */
static INLINE void close_all(const Bitmap *b, Word called) {
    Word high = b->open >> CELL_SLOTS, within = called & ((1U << CELL_SLOTS) - 1);
    Word block = 0;
    do {
        if (within || block & called >> CELL_SLOTS) {
            for (Word rest = block; rest; rest &= rest - 1) {
                Word slot = CELL_SLOTS + lowest_bit(rest);
                if (b->negated >> slot & 1)
                    take_negated(b, block, slot);
                else
                    take(b, block, slot);
            }
            if (*any_state(b, block))
                close_block(b, block);
        }
        block = (block - high) & high; /* the next subset of the open slots */
    } while (block);
}

static inline Word blocks_for(Word open) {
    return open >> CELL_SLOTS ? 2U << highest_bit(open >> CELL_SLOTS) : 1;
}

/* Keeps the configurations that have taken the slot, and frees it. False if there are none. */
static INLINE bool return_slot(Bitmap *b, Word slot) {
    Word blocks = blocks_for(b->open), bit = 1U << slot >> CELL_SLOTS;
    Bits alive = 0;
    if (bit) {
        for (Word block = bit; block < blocks; block = (block + 1) | bit) {
            alive |= *any_state(b, block);
            for (Word row = 0; row < b->rows; row++) {
                *cell(b, block ^ bit, row) = *cell(b, block, row);
                *cell(b, block, row) = 0;
            }
        }
    } else {
        Bits kept = lacking(slot);
        for (Word block = 0; block < blocks; block++) {
            for (Word row = 0; row < b->rows; row++)
                *cell(b, block, row) = *cell(b, block, row) >> (1U << slot) & kept;
            alive |= *any_state(b, block);
        }
    }
    b->open ^= 1U << slot;
    b->negated &= b->open;
    b->returns[slot * LANE_GROUP_SIZE] = NONE;
    return alive;
}

static inline Word earliest_return(const Bitmap *b) {
    Word earliest = NONE;
#pragma unroll
    for (Word slot = 0; slot < CELL_SLOTS; slot++)
        earliest = min(earliest, b->returns[slot * LANE_GROUP_SIZE]);
    for (Word rest = b->open >> CELL_SLOTS; rest; rest &= rest - 1)
        earliest = min(earliest, b->returns[(CELL_SLOTS + lowest_bit(rest)) * LANE_GROUP_SIZE]);
    return earliest;
}

/* False if the cells cannot hold so many slots. */
static inline bool make_room_for(Bitmap *b, Word slot) {
    Word blocks = blocks_for(1U << slot);
    if (slot >= MOST_BITMAP_SLOTS || blocks * b->rows > BITMAP_CELLS)
        return false;
    for (; b->blocks < blocks; b->blocks++)
        for (Word row = 0; row < b->rows; row++)
            *cell(b, b->blocks, row) = 0;
    return true;
}

static inline Word rows_in_bitmap(const Bitmap *b) {
    Word rows = rows_named(b->from, b->to, b->open);
    for (Word block = 0; block < blocks_for(b->open); block++)
        for (Word row = 0; row < ANY_ROW; row++)
            rows |= (Word)(*cell(b, block, row) != 0) << row;
    return rows;
}

/* Inlined so that `rows` is a constant. */
static INLINE ObjectStatus sweep_bitmap(Cursor *c, local Bits *cells, local Word *returns, Word rows,
                                        bool names_rows, Word budget, Word *time) {
    Bitmap b = {cells, returns, rows, 0, 0, 0, 0, 0};
    RowNames names = first_row_names();
    make_room_for(&b, 0);
    add_to_row(&b, 0, 0, 1);
    for (Word slot = 0; slot < CELL_SLOTS; slot++)
        returns[slot * LANE_GROUP_SIZE] = NONE;
    for (Word next = NONE, work = 0; work <= budget; next = earliest_return(&b)) {
        Word called = 0;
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
            Word own_return = c->code.flags_and_key & CODE_CRASHED ? NONE : return_at(c->due, slot);
            returns[slot * LANE_GROUP_SIZE] = own_return;
            next = min(next, own_return);
            b.from = with_row(b.from, slot, from);
            b.to = with_row(b.to, slot, to);
            b.open |= 1U << slot;
            b.negated |= c->code.flags_and_key & CODE_NEGATED ? 1U << slot : 0;
            called |= 1U << slot;
        }
        if (next == NONE)
            return OBJECT_VALID;
        if (called)
            close_all(&b, called);
        work += 1 + (b.open >> CELL_SLOTS);
        if (!return_slot(&b, slot_of(next))) {
            *time = time_of(next);
            return OBJECT_INVALID;
        }
    }
    return OBJECT_UNDECIDED;
}

KERNEL(LANE_GROUP_SIZE)
void check_by_bitmap(global const Word *input, global Word *space, global Word *control, Word count,
                     Word budget, Word stamp) {
    local Bits cells[BITMAP_CELLS * LANE_GROUP_SIZE];
    local Word returns[MOST_BITMAP_SLOTS * LANE_GROUP_SIZE];
    global ObjectRecord *record = (global ObjectRecord *)control + get_global_id(0);
    if (get_global_id(0) >= count || !record_is_current(&record->header, input, stamp) ||
        record->status != OBJECT_FOR_BITMAP)
        return;
    input += record->header.input;
    space += record->header.space;
    global const ColumnBlock *block = block_of(input, record);
    local Bits *own_cells = cells + get_local_id(0);
    local Word *own_returns = returns + get_local_id(0);
    budget = min(budget, MOST_BLOCKS_PER_OPERATION * record->count);
    Readings readings = first_reading(!(block->flags & BLOCK_NO_BITMAP));
    while (readings.goes_on) {
        Cursor c = open_cursor(input, space, record, readings.exact_nil_reads);
        ObjectStatus status = block->state_count < FEW_ROWS
                                  ? sweep_bitmap(&c, own_cells, own_returns, FEW_ROWS, false, budget, &readings.time)
                                  : sweep_bitmap(&c, own_cells, own_returns, MOST_ROWS, needs_row_names(block),
                                                 budget, &readings.time);
        next_reading(&readings, status, &c);
    }
    record->status = readings.status == OBJECT_UNDECIDED ? OBJECT_FOR_LIST : readings.status;
    record->time = readings.time;
}
