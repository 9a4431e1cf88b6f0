/* Everything that the host and the kernels both read, defined once. An offset counts words from the start of
 * the buffer that its comment names. */
#ifndef KERNELS_LAYOUT_H
#define KERNELS_LAYOUT_H

#ifdef __OPENCL_VERSION__
typedef ushort Half;
typedef uint Word;
typedef ulong Bits;
#else
#include <stdbool.h>
#include <stdint.h>
typedef uint16_t Half;
typedef uint32_t Word;
typedef uint64_t Bits;
#endif

#define NONE 0xffffffffU
#define WORDS_IN(Type) ((Word)(sizeof(Type) / sizeof(Word)))

/* ---- Launches ---- */

/* Every kernel takes an input, a workspace and a control buffer, a count, a budget of work and a stamp. The
 * control buffer is an array of records, which go to the device and come back. Each starts with this header,
 * and its other offsets count from the two here, so that the work of many threads can share a launch.
 *
 * Stamps keep what an earlier launch left in a buffer from being believed. The host gives each upload a new
 * one. A kernel touches a record only if it and its input have the stamps expected, and adds one to the
 * record's when it is done. The host accepts no other. */
typedef struct {
    Word input, space;
    Word input_stamp, stamp;
} RecordHeader;

enum { INPUT_HEADER_WORDS = 2 }; /* an input starts with its stamp, in a whole Bits */

/* ---- Actions: operations as a model sees them ---- */

typedef struct {
    Word f, a, b; /* whatever the model makes of them */
    Word traits;
} Action;

enum {
    TRAIT_READ_ONLY = 1 << 0, /* one step, which never changes the state */
    TRAIT_OVERWRITE = 1 << 1, /* always possible, and wipes out what the actions that it hides did */
    TRAIT_HIDEABLE = 1 << 2,  /* always possible, so it may have run unseen just before an overwrite */
    TRAIT_SUBSTEPS = 1 << 3,  /* may take more than one step */
    /* A transition needs the state to be `a`, or anything if that is NONE, and leaves it as `b`. */
    TRAIT_NEGATED = 1 << 4, /* a read-only transition that needs the state not to be `a` */
    TRAIT_PROBE = 1 << 5,   /* a transition in any model's program, for the known-answer test */
    /* Under sequential consistency. `f` is a process, and `a` the pool offset of its Instructions. */
    TRAIT_SEQUENCE = 1 << 6,       /* the process's `b` completed operations, in order */
    TRAIT_SEQUENCE_CRASH = 1 << 7, /* one crashed operation, which follows the first `b` of those */
};

typedef struct {
    Action action;
    Word state, pool; /* where its object's state and pool begin */
} Instruction;

typedef enum {
    STEP_REFUSED, /* not possible from this state */
    STEP_MORE,    /* taken, and the operation has more to do */
    STEP_DONE,    /* taken, and it was the last */
    STEP_NEXT     /* taken, and it ended one operation of a sequence */
} StepResult;

/* In a user's model `a` and `b` are the pool offsets of the input and the output, each a count and then that
 * many words; a crashed operation's `b` is NONE. Any word not named here is an integer. */
#define WORD_NIL 0x80000000U
#define WORD_FALSE 0x80000001U
#define WORD_TRUE 0x80000002U
#define WORD_FIRST_OPAQUE 0x80000003U
#define WORD_LAST_OPAQUE 0xbfffffffU

/* ---- The sweep ---- */

typedef enum {
    EVENT_CALL,     /* `action` enters slot `place` */
    EVENT_OPTIONAL, /* the same, but it is never owed */
    EVENT_RETURN,   /* slot `place` is freed */
    EVENT_CRASH,    /* class `place` gains a member */
    EVENT_EXPIRE    /* nothing that is left could observe class `place` */
} EventKind;

typedef struct {
    Word kind, place;
    Word action; /* an index among the distinct actions; class i has action i */
    Word due;    /* of a call: when it returns, or NONE */
} Event;

/* Where a configuration counts the spent members of one class. The bit above the count is its guard. */
typedef struct {
    Word word, shift, mask;
} CountField;

enum {
    SWEEP_ATOMIC = 1 << 0,     /* an operation's substeps run back to back */
    SWEEP_REUSE_LIVE = 1 << 1, /* live operations are never spent */
    SWEEP_ANY_START = 1 << 2,  /* begin in every state */
    SWEEP_LOSSLESS = 1 << 3,   /* stop sooner than drop a configuration */
    SWEEP_TRACE = 1 << 4,      /* record the path; lane kernel only */
    SWEEP_NO_DOMINANCE = 1 << 5,
    SWEEP_NO_EAGER = 1 << 6,
    SWEEP_NO_HIDING = 1 << 7,
    SWEEP_NO_TWINS = 1 << 8,
    SWEEP_NO_WANTED = 1 << 9,
    SWEEP_LAZY_CRASHES = 1 << 10, /* spend a crashed operation only at a return that needs one */
};

typedef enum { SWEEP_RUNNING, SWEEP_PASSED, SWEEP_DIED, SWEEP_OVERFLOWED, SWEEP_ABANDONED } SweepStatus;

typedef enum { LOSS_NONE, LOSS_TRIMMED, LOSS_NO_ROOM } Loss;

/* sweep/sweep.cl says which follows which. */
typedef enum {
    PHASE_CLEAR,
    PHASE_ADMIT,
    PHASE_EXPAND,
    PHASE_GROW,
    PHASE_RELINK,
    PHASE_TALLY,
    PHASE_DROP,
    PHASE_RANK,
    PHASE_CHOOSE
} Phase;

/* One step of a recorded path. A hidden operation has the result STEP_REFUSED. */
typedef struct {
    Word parent;
    Word source; /* the index of the call's event, or a class with TRAIL_CLASS set */
    Word step;   /* choice << TRAIL_CHOICE_SHIFT | result */
    Word moved;  /* for compaction */
} TrailStep;
#define TRAIL_CLASS 0x80000000U
enum { TRAIL_CHOICE_SHIFT = 2, TRAIL_RESULT_MASK = 3 };

/* The sizes of the kernels' own structures, for the host to make room. `n` is the Bits in a set of slots. */
enum { TALLY_BINS = 16, SLOTS_PER_WORD = 64, MOST_SLOTS = 256 };
#define CONFIGURATION_WORDS(n) (4 * (n) + 8)
#define SLOT_ENTRY_WORDS(n) (4 * (n) + 8)
#define TABLE_WORDS(n) (16 * (n) + 3 * TALLY_BINS)
#define STATE_ENTRY_WORDS(n) (2 * (n) + 2)
#define CLASS_ENTRY_WORDS(n) (2 * (n) + 4)
#define FRONTIER_CELL_WORDS(n) (2 * (n) + 2)

/* An open hash table needs a free cell, and is fast while a third of them are. */
#define FRONTIER_CELLS_FOR(members) ((members) + (members) / 2 + 1)

/* One sweep: its task, and all that is needed to resume it in any kernel. The host zeroes what it leaves. */
typedef struct {
    RecordHeader header;
    /* Offsets in the input. `guards` and `counted` mask the count words: guard bits, and the counts that are
     * binding. A class that is not counted can be spent without end, which sets its guard. */
    Word events, actions, fields, pool, start, guards, counted;
    /* Offsets in the workspace. */
    Word table, slots, states, classes, retained, cells, halves, trail;
    Word event_count, class_count, slot_count, state_count;
    Word count_words, state_words, progress_words, stride;
    Word flags;
    Word width;    /* configurations kept after each round */
    Word slack;    /* once lossy: how many more crashed operations than the thriftiest one may spend */
    Word capacity; /* configurations in each half */
    Word trail_capacity;
    Word large_round; /* so many configurations left to expand end the launch, to go on in the wide kernel */

    /* Of a team: see sweep/frontier.cl. The first two are offsets in the workspace. */
    Word candidates, candidate_cells;
    Word candidate_capacity, candidate_cell_count;
    Word candidate_run; /* places that a work-item takes at a time */

    Word status;
    Word lossy;    /* the worst Loss so far */
    Word position; /* events handled; the last of them is the return being served */
    Word returning;
    Word phase;
    Word cursor, end; /* what is left of the phase's range */
    Word grain;       /* configurations that a team expands in one step */
    Word half_index, base, count, finished;
    Word member_limit, cell_count; /* of the hash table, which grows until it can hold the capacity */
    Word outgrown;                 /* the step met that limit */
    Word resumed_phase, resumed_cursor, resumed_end; /* after the table has grown */
    Word candidate_base, candidate_count;
    Word round_end;
    Word seeded, active_count, menu_count, menu_position;
    Word crashed_floor, crashed_fewest, crashed_limit;
    Word trimming_finished, trim_from, trim_low, trim_high, trim_room;
    Word trail_count, trail_threshold;
    Word kept_low, kept_high;   /* configurations kept so far */
    Word fewest_overused, best; /* of the last survivors: the fewest classes, and the first with so few */
    Word winner;                /* once passed: the workspace offset of that one's counts */

    /* Of one launch. The host zeroes them. */
    Word work, work_before_step, paused, groups_run;
} Sweep;

/* ---- Replay ---- */

typedef struct {
    Action action;
    Word choice;
    Word progress; /* a workspace offset */
} ReplayStep;

/* The one record. The workspace starts with the state, and has a word for each step's result. */
typedef struct {
    RecordHeader header;
    Word steps, pool; /* offsets in the input */
    Word results;     /* an offset in the workspace */
    Word from, to;    /* the steps to take */
} Replay;

#endif
