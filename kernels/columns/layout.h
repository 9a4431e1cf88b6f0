/* What the host and the column kernels share. These kernels check registers and mutexes, with one work-item
 * for each history or object, straight from three columns of a pack's block (docs/pack.md). A row is an
 * operation:
 *
 *     wait     its call's time, less that of the call before, less one
 *     span     its completion's time less its call's
 *     action   an index in the block's table of ActionCodes
 *
 * Three kernels run in turn. scan.cl checks the rows and splits each history into objects. bitmap.cl decides
 * the objects with few operations open at once, and list.cl tries those that are left. */
#ifndef KERNELS_COLUMNS_LAYOUT_H
#define KERNELS_COLUMNS_LAYOUT_H

#include "../layout.h"

/* Little-endian numbers of one to four bytes, to each of which `base` is added. */
typedef struct {
    Word offset; /* in bytes, from the start of the input */
    Word width, base;
} InputColumn;

/* What one of a block's distinct actions means under the model and the options: a transition, on a key. */
typedef struct __attribute__((aligned(8))) {
    Half from, to;      /* states, numbered within the block from the initial one, which is 0 */
    Word flags_and_key; /* key << CODE_KEY_SHIFT | flags */
} ActionCode;

/* An action with none of the first three flags constrains nothing. */
enum {
    CODE_LIVE = 1 << 0,       /* must take effect before it completes */
    CODE_CRASHED = 1 << 1,    /* may take effect at any time after its call, or never */
    CODE_NIL_READ = 1 << 2,   /* a read of nil under --nil-reads any: see nil_reads.cl */
    CODE_NEGATED = 1 << 3,    /* needs the state not to be `from`, and leaves it as it is */
    CODE_NEVER_ENDS = 1 << 4, /* has no completion, so its span means nothing */
    CODE_SUCCEEDED = 1 << 5,  /* completed with :ok */
    CODE_SHOWS_KEY = 1 << 6,  /* settles the form of the keys: see settles_keys in host/models/keys.h */
    CODE_UNFIT = 1 << 7,      /* its history must be decoded, and checked without these kernels */
    CODE_KEY_SHIFT = 8,
    CODE_NO_KEY = (1 << 24) - 1,
    CODE_ANY_STATE = 0xffff, /* the `from` of a write */
};

enum {
    BLOCK_KEYED = 1 << 0, /* its histories have an object for each key */
    /* The host made it from one object, so it needs no scan. Its times may tie, and then calls come first. */
    BLOCK_TRUSTED = 1 << 1,
    BLOCK_NO_BITMAP = 1 << 2,
    BLOCK_NO_LIST = 1 << 3,
};

typedef struct {
    InputColumn waits, spans, actions;
    Word codes, code_count; /* `codes` is an offset in the input */
    Word state_count;
    Word flags; /* BLOCK_ flags */
} ColumnBlock;

/* A return's time and its slot must fit in one word: see return_at in cursor.cl. */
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

/* A history has `capacity` records in a row, each for one object that it may turn out to have. The host fills
 * the first record's fields up to `capacity`, and in a trusted block `crashed`, and zeroes all else. */
typedef struct {
    RecordHeader header;
    Word block;        /* the input offset of its ColumnBlock */
    Word first, count; /* the history's rows. In a keyed block, the scan makes `count` the object's own */
    Word duration;     /* the number of the history's events */
    Word extras;       /* the input offset of the history's HistoryExtras, or 0 */
    Word space;        /* the workspace offset of its HistorySpace */
    Word capacity;

    Word object_count; /* in the first record: how many of the records are in use */
    Word crashed;      /* how many of the object's operations have CODE_CRASHED */
    Word key, head;    /* in a keyed block: the object's key, and its first KeyLink or NONE */
    Word status;       /* an ObjectStatus */
    Word time;         /* once invalid: the first return that no order explains */
} ObjectRecord;

/* Facts that only a few histories have. The time of each nemesis event follows. */
typedef struct {
    Word needed_flags; /* the history is unfit unless each of these CODE_ flags is on one of its actions */
    Word nemesis_event_count;
} HistoryExtras;

/* In a keyed block each row has one of these, by which the scan chains the operations on each key that
 * constrain anything. `next` counts from the history's first row, and is NONE in the last of a chain. */
typedef struct {
    Word call, next;
} KeyLink;

/* A cell of the hash table from keys to objects. */
typedef struct {
    Word object; /* NONE while the cell is empty */
    Word last;   /* the object's last KeyLink so far, or NONE */
} KeyCell;

/* Where a history's scan keeps things, in words from its `space`. Its KeyLinks come first. */
typedef struct {
    Word keys, key_cells;   /* the KeyCells, and their number, which is a power of two or 0 */
    Word marks, mark_count; /* a bit for each time, and the number of Bits that those take */
    Word size;
} HistorySpace;

static inline HistorySpace history_space(Word flags, Word count, Word duration, Word capacity) {
    HistorySpace space = {0, 0, 0, duration / 64 + 1, 0};
    if (flags & BLOCK_KEYED) {
        space.keys = count * WORDS_IN(KeyLink);
        for (space.key_cells = 2; space.key_cells < 2 * capacity;)
            space.key_cells *= 2;
    }
    space.marks = space.keys + space.key_cells * WORDS_IN(KeyCell);
    space.size = space.marks + space.mark_count * WORDS_IN(Bits);
    return space;
}

/* The local memory for each work-item's bitmap, in cells of one Bits. The least is one for each of 16
 * rows. */
enum { BITMAP_LEAST_CELLS = 16, BITMAP_GPU_CELLS = 16, BITMAP_CPU_CELLS = 2048 };

#endif
