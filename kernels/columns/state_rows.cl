/* The bitmap and the list name a state by a number of four bits, called its row after the rows of the bitmap.
 * The last number, ANY_ROW, stands for any state, which leaves 15.
 *
 * In a block with at most 15 states, a state's row is its own number. Otherwise a state is given a row when
 * it is first needed. When rows run short, those are taken back that no configuration is in and no pending
 * operation names. So an object can go through any number of values. */

enum { ROW_BITS = 4, MOST_ROWS = 1 << ROW_BITS, ANY_ROW = MOST_ROWS - 1 };

typedef struct {
    Half states[ANY_ROW]; /* by row */
    Word used;            /* a bit for each row */
} RowNames;

static inline bool needs_row_names(global const ColumnBlock *block) { return block->state_count > ANY_ROW; }

/* The initial state has row 0. */
static inline RowNames first_row_names(void) {
    RowNames names = {{0}, 1};
    return names;
}

static inline bool has_rows_for_a_transition(const RowNames *names) {
    return popcount(names->used) + 2 <= ANY_ROW;
}

/* Finds the state's row, or gives it a free one, of which there must be one. */
static inline Word row_for(RowNames *names, Word state) {
    if (state == CODE_ANY_STATE)
        return ANY_ROW;
    for (Word row = 0; row < ANY_ROW; row++)
        if (names->states[row] == state && names->used >> row & 1)
            return row;
    Word row = lowest_bit(~names->used);
    KERNEL_ASSERT(row < ANY_ROW);
    names->states[row] = (Half)state;
    names->used |= 1U << row;
    return row;
}
