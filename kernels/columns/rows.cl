/* The bitmap and the list name a state by a row, which is four bits. A block with few states uses their
 * numbers. Otherwise a state gets a row when it is first needed, and loses it once no configuration is in it
 * and no operation that may still take effect names it. So an object can go through any number of values. */

enum { ROW_BITS = 4, MOST_ROWS = 1 << ROW_BITS, ANY_ROW = MOST_ROWS - 1 };

typedef struct {
    Half states[ANY_ROW];
    Word used; /* a bit for each row */
} RowNames;

static inline bool needs_row_names(global const ColumnBlock *block) { return block->state_count > ANY_ROW; }

static inline RowNames first_row_names(void) {
    RowNames names = {{0}, 1};
    return names;
}

static inline bool has_rows_for_a_transition(const RowNames *names) {
    return popcount(names->used) + 2 <= ANY_ROW;
}

/* Needs a free row, unless the state has one. */
static inline Word row_for(RowNames *names, Word state) {
    if (state == CODE_ANY_STATE)
        return ANY_ROW;
    Word found = 0;
    for (Word row = 0; row < ANY_ROW; row++)
        found |= (Word)(names->states[row] == state) << row;
    found &= names->used;
    Word row = lowest_bit(found ? found : ~names->used);
    names->states[row] = (Half)state;
    names->used |= 1U << row;
    return row;
}
