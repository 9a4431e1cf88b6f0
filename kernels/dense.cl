/* The frontier as a bitmap, for objects with few states and few open operations.
 *
 * Bit m of a state's row means "exactly the slots in m have taken effect, and this is the state". Taking slot
 * i in every configuration at once is then a mask and a shift. The first six slots index the bits of one
 * cell, and the others pick a block of cells, one for each row. The last row is the union of the others, and
 * is where an unconditional transition starts from.
 *
 * Before a return the frontier is closed under the open operations, so that it only has to select. A crashed
 * operation is one that never returns. Nothing is ever dropped: the verdict is exact. */

typedef struct {
    Word from[DENSE_MOST_SLOTS], to[DENSE_MOST_SLOTS];
    Word open;
} Transitions;

/* The bits of a cell whose index lacks a slot. */
static inline Bits lacking(Word slot) {
    Bits few = slot & 1 ? 0x3333333333333333UL : 0x5555555555555555UL;
    Bits some = slot & 1 ? 0x00ff00ff00ff00ffUL : 0x0f0f0f0f0f0f0f0fUL;
    Bits most = slot & 1 ? 0x00000000ffffffffUL : 0x0000ffff0000ffffUL;
    return slot & 4 ? most : slot & 2 ? some : few;
}

/* Adds configurations to one row of a block, and returns those that are new. */
static inline Bits add_to_row(Bits *block, Word rows, Word row, Bits reached) {
    Bits fresh = reached & ~block[row];
    block[row] |= reached;
    block[rows - 1] |= reached;
    return fresh;
}

static inline Bits take_within(Bits *block, Word rows, const Transitions *t, Word slot) {
    return add_to_row(block, rows, t->to[slot], (block[t->from[slot]] & lacking(slot)) << (1U << slot));
}

static inline void close_block(Bits *block, Word rows, const Transitions *t) {
    Bits fresh;
    do {
        fresh = 0;
#pragma unroll
        for (Word slot = 0; slot < DENSE_WORD_SLOTS; slot++)
            if (t->open >> slot & 1)
                fresh |= take_within(block, rows, t, slot);
    } while (fresh);
}

static inline Word count_blocks(Word open) {
    return open >> DENSE_WORD_SLOTS ? 2U << highest_bit(open >> DENSE_WORD_SLOTS) : 1;
}

/* Every new configuration includes a slot that has just been called. A block draws only on lower ones, so one
 * pass will do. */
static inline __attribute__((always_inline)) void close_all(Bits *cells, Word rows, const Transitions *t,
                                                            Word called) {
    Word high = t->open >> DENSE_WORD_SLOTS, within = called & ((1U << DENSE_WORD_SLOTS) - 1);
    Word b = 0;
    do {
        if (within || b & called >> DENSE_WORD_SLOTS) {
            Bits *block = cells + b * rows;
            for (Word rest = b; rest; rest &= rest - 1) {
                Word other = DENSE_WORD_SLOTS + lowest_bit(rest);
                add_to_row(block, rows, t->to[other], cells[(b ^ (rest & -rest)) * rows + t->from[other]]);
            }
            if (block[rows - 1])
                close_block(block, rows, t);
        }
        b = (b - high) & high; /* the next subset of the open slots */
    } while (b);
}

/* Keeps the configurations that have taken the slot, and frees it. False if there are none. */
static inline bool return_slot(Bits *cells, Word rows, Word open, Word slot) {
    Word blocks = count_blocks(open), bit = 1U << slot >> DENSE_WORD_SLOTS;
    Bits alive = 0;
    if (bit) {
        for (Word b = bit; b < blocks; b = (b + 1) | bit) {
            alive |= cells[b * rows + rows - 1];
            for (Word row = 0; row < rows; row++) {
                cells[(b ^ bit) * rows + row] = cells[b * rows + row];
                cells[b * rows + row] = 0;
            }
        }
    } else {
        Bits kept = lacking(slot);
        for (Word b = 0; b < blocks; b++) {
            for (Word row = 0; row < rows; row++)
                cells[b * rows + row] = cells[b * rows + row] >> (1U << slot) & kept;
            alive |= cells[b * rows + rows - 1];
        }
    }
    return alive;
}

/* The index of the return that nothing survives, or NONE. Inlined so that `rows` is a constant. */
static inline __attribute__((always_inline)) Word sweep_bitmap(global const Half *events, DenseObject object,
                                                               Bits *cells, Word rows) {
    for (Word i = 0; i < count_blocks((1U << object.slots) - 1) * rows; i++)
        cells[i] = 0;
    add_to_row(cells, rows, object.start, 1);
    Transitions t = {{0}, {0}, 0};
    for (Word i = 0, called = 0; i < object.count; i++) {
        Word event = events[i], slot = event & DENSE_FIELD_MASK;
        if (event & DENSE_RETURN) {
            if (called)
                close_all(cells, rows, &t, called);
            called = 0;
            if (!return_slot(cells, rows, t.open, slot))
                return i;
            t.open ^= 1U << slot;
        } else {
            t.from[slot] = event >> DENSE_FROM_SHIFT & (rows - 1);
            t.to[slot] = event >> DENSE_TO_SHIFT & DENSE_FIELD_MASK;
            t.open ^= 1U << slot;
            called |= 1U << slot;
        }
    }
    return NONE;
}

/* A work-item for each object. `objects` is the offset of their table in the input. */
KERNEL(LANE_GROUP_SIZE)
void dense(global const Word *input, global Word *space, global Word *results, Word count, Word objects) {
    (void)space;
    if (get_global_id(0) >= count)
        return;
    DenseObject object = ((global const DenseObject *)(input + objects))[get_global_id(0)];
    global const Half *events = (global const Half *)input + object.first;
    Bits cells[DENSE_CELLS];
    results[get_global_id(0)] = object.rows == DENSE_FEW_ROWS
                                    ? sweep_bitmap(events, object, cells, DENSE_FEW_ROWS)
                                    : sweep_bitmap(events, object, cells, DENSE_MANY_ROWS);
}
