/* Reading one object's operations from the columns, in order of call.
 *
 * Most blocks are plain: they have no keys, and their numbers are one byte each. The loops over rows are
 * compiled a second time for those, by inlining with `is_plain` as a constant. */

#ifndef INLINE
#define INLINE inline __attribute__((always_inline))
#endif
/* A loop that seldom runs is ROLLED, which takes seconds off a device's compiling. */
#ifdef __OPENCL_VERSION__
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")
#endif

static inline bool is_plain_block(global const ColumnBlock *block) {
    return !(block->flags & BLOCK_KEYED) &&
           (block->waits.width | block->spans.width | block->actions.width) == 1;
}

typedef struct {
    global const unsigned char *bytes;
    Word width, base;
} Numbers;

static INLINE Numbers open_column(global const Word *input, NarrowColumn column, Word first_row,
                                  bool is_plain) {
    Numbers numbers = {(global const unsigned char *)input + column.offset + first_row * column.width,
                       is_plain ? 1 : column.width, column.base};
    return numbers;
}

/* A byte at a time, since a column has no alignment. */
static INLINE Word number_at(Numbers numbers, Word row) {
    if (numbers.width == 1)
        return numbers.base + numbers.bytes[row];
    global const unsigned char *bytes = numbers.bytes + row * numbers.width;
    Word number = bytes[0] | (Word)bytes[1] << 8;
    if (numbers.width > 2)
        number |= (Word)bytes[2] << 16 | (numbers.width > 3 ? (Word)bytes[3] << 24 : 0);
    return numbers.base + number;
}

/* One history's part of a block. */
typedef struct {
    Numbers waits, spans, actions;
    global const ActionCode *codes;
} Columns;

static inline global const ColumnBlock *block_of(global const Word *input,
                                                 global const ObjectRecord *record) {
    return (global const ColumnBlock *)(input + record->block);
}

static INLINE Columns open_columns(global const Word *input, global const ObjectRecord *record,
                                   bool is_plain) {
    global const ColumnBlock *block = block_of(input, record);
    Word first = record->first;
    Columns columns = {open_column(input, block->waits, first, is_plain),
                       open_column(input, block->spans, first, is_plain),
                       open_column(input, block->actions, first, is_plain),
                       (global const ActionCode *)(input + block->codes)};
    return columns;
}

/* It trusts the columns, so it is only for an object that has been scanned. */
typedef struct {
    Columns columns;
    global const Link *links;
    bool keyed;
    Word row, end; /* the next row, and the one at which to stop */
    Word taken;    /* the flags for which an operation is not passed over */
    Word seen;     /* the flags of all that has been read */

    /* The operation in hand. After the last, `call` is NONE. */
    Word call, due;
    ActionCode code;
} Cursor;

static INLINE void cursor_next(Cursor *c) {
    while (c->row != c->end) {
        Word row = c->row;
        if (c->keyed) {
            Link link = c->links[row];
            c->call = link.call;
            c->row = link.next;
        } else {
            c->call += number_at(c->columns.waits, row) + 1;
            c->row++;
        }
        c->code = c->columns.codes[number_at(c->columns.actions, row)];
        c->seen |= c->code.flags_and_key;
        if (c->code.flags_and_key & c->taken) {
            c->due = c->call + number_at(c->columns.spans, row);
            return;
        }
    }
    c->call = NONE;
}

static INLINE Cursor open_cursor(global const Word *input, global const Word *space,
                                 global const ObjectRecord *record, bool exact_nil_reads, bool is_plain) {
    bool keyed = !is_plain && block_of(input, record)->flags & BLOCK_KEYED;
    Cursor c = {open_columns(input, record, is_plain),
                (global const Link *)(space + record->space),
                keyed,
                keyed ? record->head : 0,
                keyed ? NONE : record->count,
                CODE_LIVE | CODE_CRASHED | (exact_nil_reads ? CODE_NIL_READ : 0),
                0,
                NONE,
                0,
                {0, 0, 0}};
    cursor_next(&c);
    return c;
}

/* A return is one word, so that the least of them is the next, and names its slot. NONE is never. */
static inline Word return_at(Word due, Word slot) { return due << COLUMN_SLOT_BITS | slot; }
static inline Word time_of(Word next_return) { return next_return >> COLUMN_SLOT_BITS; }
static inline Word slot_of(Word next_return) { return next_return & ((1U << COLUMN_SLOT_BITS) - 1); }

static inline bool calls_before(const Cursor *c, Word next_return) { return c->call <= time_of(next_return); }
