/* Reading one object's operations from the columns, in order of call.
 *
 * Most blocks are plain: they have no keys, and their numbers are one byte each. The loops over rows are
 * compiled a second time for those, by inlining with `is_plain` as a constant. */

#ifndef INLINE
#define INLINE inline __attribute__((always_inline))
#endif
/* ROLLED keeps a loop that seldom runs from being unrolled, which takes seconds off a device's compiling. */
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

/* One column, from a history's first row on. */
typedef struct {
    global const unsigned char *bytes;
    Word width, base;
} ColumnReader;

static INLINE ColumnReader open_column(global const Word *input, InputColumn column, Word first_row,
                                       bool is_plain) {
    ColumnReader reader = {(global const unsigned char *)input + column.offset + first_row * column.width,
                           is_plain ? 1 : column.width, column.base};
    return reader;
}

/* A byte at a time, since a column has no alignment. */
static INLINE Word number_at(ColumnReader reader, Word row) {
    if (reader.width == 1)
        return reader.base + reader.bytes[row];
    global const unsigned char *bytes = reader.bytes + row * reader.width;
    Word number = bytes[0] | (Word)bytes[1] << 8;
    if (reader.width > 2)
        number |= (Word)bytes[2] << 16 | (reader.width > 3 ? (Word)bytes[3] << 24 : 0);
    return reader.base + number;
}

/* One history's part of a block. */
typedef struct {
    ColumnReader waits, spans, actions;
    global const ActionCode *codes;
} HistoryColumns;

static inline global const ColumnBlock *block_of(global const Word *input,
                                                 global const ObjectRecord *record) {
    return (global const ColumnBlock *)(input + record->block);
}

static INLINE HistoryColumns open_columns(global const Word *input, global const ObjectRecord *record,
                                          bool is_plain) {
    global const ColumnBlock *block = block_of(input, record);
    Word first = record->first;
    HistoryColumns columns = {open_column(input, block->waits, first, is_plain),
                              open_column(input, block->spans, first, is_plain),
                              open_column(input, block->actions, first, is_plain),
                              (global const ActionCode *)(input + block->codes)};
    return columns;
}

/* Walks over one object's operations. It checks no bounds, so the object must have passed the scan. */
typedef struct {
    HistoryColumns columns;
    global const KeyLink *links;
    bool keyed;
    Word row, end; /* the next row, and the one at which to stop */
    Word wanted;   /* it stops only at operations with one of these CODE_ flags */
    Word seen;     /* the flags of all operations so far, including those that it passed over */

    /* The current operation. After the last, `call` is NONE. */
    Word call, due;
    ActionCode code;
} OperationCursor;

static INLINE void cursor_next(OperationCursor *c) {
    while (c->row != c->end) {
        Word row = c->row;
        if (c->keyed) {
            KeyLink link = c->links[row];
            c->call = link.call;
            c->row = link.next;
        } else {
            c->call += number_at(c->columns.waits, row) + 1; /* from NONE, which is -1, in the first row */
            c->row++;
        }
        c->code = c->columns.codes[number_at(c->columns.actions, row)];
        c->seen |= c->code.flags_and_key;
        if (c->code.flags_and_key & c->wanted) {
            c->due = c->call + number_at(c->columns.spans, row);
            return;
        }
    }
    c->call = NONE;
}

static INLINE OperationCursor open_cursor(global const Word *input, global const Word *space,
                                          global const ObjectRecord *record, bool exact_nil_reads,
                                          bool is_plain) {
    bool keyed = !is_plain && block_of(input, record)->flags & BLOCK_KEYED;
    OperationCursor c = {.columns = open_columns(input, record, is_plain),
                         .links = (global const KeyLink *)(space + record->space),
                         .keyed = keyed,
                         .row = keyed ? record->head : 0,
                         .end = keyed ? NONE : record->count,
                         .wanted = CODE_LIVE | CODE_CRASHED | (exact_nil_reads ? CODE_NIL_READ : 0),
                         .call = NONE};
    cursor_next(&c);
    return c;
}

/* A pending return is its time and its slot in one word, so the least such word is the next return and also
 * says whose it is. NONE stands for no return. */
static inline Word return_at(Word due, Word slot) {
    KERNEL_ASSERT(due < NONE >> COLUMN_SLOT_BITS && slot < 1U << COLUMN_SLOT_BITS);
    return due << COLUMN_SLOT_BITS | slot;
}

static inline Word time_of(Word next_return) { return next_return >> COLUMN_SLOT_BITS; }
static inline Word slot_of(Word next_return) { return next_return & ((1U << COLUMN_SLOT_BITS) - 1); }

/* False after the last operation, even if there is no next return, since time_of(NONE) is less than NONE. */
static inline bool calls_before(const OperationCursor *c, Word next_return) {
    return c->call <= time_of(next_return);
}
