/* What the host and the column kernels share. The kernels check registers and mutexes straight from three
 * columns of a pack's block (docs/pack.md), in three passes: scan, bitmap and list. */
#ifndef KERNELS_COLUMNS_LAYOUT_H
#define KERNELS_COLUMNS_LAYOUT_H

#include "../layout.h"

/* Little-endian numbers of one to four bytes, to each of which `base` is added. */
typedef struct {
    Word offset; /* in bytes, from the start of the input */
    Word width, base;
} NarrowColumn;

/* What one row of a block's table of actions means under the model and the options. */
typedef struct __attribute__((aligned(8))) {
    Half from, to;      /* states, numbered within the block; the first state is 0 */
    Word flags_and_key; /* key << CODE_KEY_SHIFT | flags */
} ActionCode;

/* An action with none of the first three flags constrains nothing. */
enum {
    CODE_LIVE = 1 << 0,
    CODE_CRASHED = 1 << 1,
    CODE_NIL_READ = 1 << 2,   /* live under --nil-reads exact, and excused otherwise */
    CODE_NEGATED = 1 << 3,    /* needs the state not to be `from`, and leaves it as it is */
    CODE_NEVER_ENDS = 1 << 4, /* has no completion, so its span means nothing */
    CODE_SUCCEEDED = 1 << 5,
    CODE_SHOWS_KEY = 1 << 6, /* proves that the history's values are [key value] */
    CODE_UNFIT = 1 << 7,     /* only the general path can deal with its history */
    CODE_KEY_SHIFT = 8,
    CODE_NO_KEY = (1 << 24) - 1,
    CODE_ANY_STATE = 0xffff,
};

enum {
    BLOCK_KEYED = 1 << 0,
    BLOCK_TRUSTED = 1 << 1, /* the host made it from one object. Times may tie, and then calls come first */
    BLOCK_NO_BITMAP = 1 << 2,
    BLOCK_NO_LIST = 1 << 3,
};

typedef struct {
    NarrowColumn waits, spans, actions;
    Word codes, code_count; /* `codes` is an offset in the input */
    Word state_count, flags;
} ColumnBlock;

/* Times leave room for a slot's number below them, in one word. */
enum { COLUMN_SLOT_BITS = 4, COLUMN_TIME_LIMIT = 1 << 27 };

typedef enum {
    OBJECT_UNSCANNED,
    OBJECT_FOR_BITMAP,
    OBJECT_FOR_LIST,
    /* The rest are final. */
    OBJECT_VALID,
    OBJECT_VALID_BY_NIL, /* only because a read of nil matches anything */
    OBJECT_INVALID,
    OBJECT_UNDECIDED,
    OBJECT_ABSENT, /* the history has fewer objects than records */
    /* In a history's first record, about all of it. */
    HISTORY_UNFIT,
    HISTORY_MALFORMED,
} ObjectStatus;

/* A history has a run of records, with room for one object in each. The host fills the fields up to
 * `capacity` in the first of them, and in a trusted block `crashed`, and zeroes all else. */
typedef struct {
    RecordHeader header;
    Word block;        /* an offset in the input */
    Word first, count; /* the history's rows. In a keyed block, the scan makes `count` the object's own */
    Word duration;
    Word extras; /* the input offset of the history's HistoryExtras, or 0 */
    Word space;  /* the workspace offset of its HistorySpace */
    Word capacity;

    Word object_count; /* in the first record */
    Word crashed;      /* operations of the object that may take effect */
    Word key, head;    /* in a keyed block: the object's key, and its first Link or NONE */
    Word status;
    Word time; /* once invalid: the first return that no order explains */
} ObjectRecord;

/* What few histories have. Followed by the time of each disturbance. */
typedef struct {
    Word needed_flags; /* it is unfit unless its actions have these between them */
    Word nemesis_event_count;
} HistoryExtras;

/* The scan chains the operations on each key that constrain anything. Indices count from the history's first
 * row. */
typedef struct {
    Word call, next;
} Link;

/* A cell of the hash table from keys to objects. */
typedef struct {
    Word object, last; /* NONE while it is empty; the object's last Link so far, or NONE */
} KeyCell;

/* Where a history's scan keeps things, in words from its `space`. The links come first. */
typedef struct {
    Word keys, key_cells, marks, mark_count, size;
} HistorySpace;

static inline HistorySpace history_space(Word flags, Word count, Word duration, Word capacity) {
    HistorySpace space = {0, 0, 0, duration / 64 + 1, 0};
    if (flags & BLOCK_KEYED) {
        space.keys = count * WORDS_IN(Link);
        for (space.key_cells = 2; space.key_cells < 2 * capacity;)
            space.key_cells *= 2;
    }
    space.marks = space.keys + space.key_cells * WORDS_IN(KeyCell);
    space.size = space.marks + space.mark_count * WORDS_IN(Bits);
    return space;
}

/* Bits of local memory for each work-item's bitmap: at least one for each row, and at most what pays. */
enum { BITMAP_LEAST_CELLS = 16, BITMAP_GPU_CELLS = 16, BITMAP_CPU_CELLS = 2048 };

#endif
