/* The structures that both the host and the sweep's kernels read. columns/layout.h has those of the column
 * kernels. An offset counts words from the start of the buffer that its comment names. */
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

/* Every kernel takes the same arguments: three buffers (input, workspace and control), a count, a budget of
 * work and a stamp. The control buffer is an array of records, one for each sweep or object, which go to the
 * device and come back with the results. Each record starts with this header.
 *
 * Buffers are reused, so a launch that silently failed would leave an earlier launch's results in place.
 * Stamps detect that. The host gives each upload a new stamp. A kernel touches a record only if the record
 * and its input have the stamps that it expects, and adds one to the record's when it is done. The host
 * accepts no record without that increment. */
typedef struct {
    /* Where the record's part of the input and of the workspace begins. Its other offsets count from these,
     * so that the work of many threads can be put side by side in one launch. */
    Word input, space;
    Word input_stamp, stamp;
} RecordHeader;

enum { INPUT_HEADER_WORDS = 2 }; /* an input starts with its stamp, in a whole Bits */

/* ---- Actions: operations as a model sees them ---- */

typedef struct {
    Word f, a, b; /* whatever the model makes of them */
    Word traits;  /* TRAIT_ flags: what the search may assume of the action */
} Action;

enum {
    TRAIT_READ_ONLY = 1 << 0, /* one step, which never changes the state */
    TRAIT_OVERWRITE = 1 << 1, /* always possible, and wipes out what the actions that it hides did */
    TRAIT_HIDEABLE = 1 << 2,  /* always possible, so it may have run unseen just before an overwrite */
    TRAIT_SUBSTEPS = 1 << 3,  /* may take more than one step */
    /* A transition is an action on a state of one word. It needs the state to be `a`, or anything if `a` is
     * NONE, and leaves it as `b`. A register's reads, writes and compare-and-sets are all transitions. */
    TRAIT_NEGATED = 1 << 4, /* a read-only transition that needs the state not to be `a` */
    TRAIT_PROBE = 1 << 5,   /* a transition in any model's program, for the known-answer test */
    /* Under sequential consistency. `f` is a process, and `a` the pool offset of its Instructions. */
    TRAIT_SEQUENCE = 1 << 6,       /* the process's `b` completed operations, in order */
    TRAIT_SEQUENCE_CRASH = 1 << 7, /* one crashed operation, which follows the first `b` of those */
};

/* One operation of a process, under sequential consistency. */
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

/* The first mistake that a step of a user's model made. user/layout.h gives the meaning of the fields. */
typedef struct {
    Word cause; /* 0 if there is none */
    Word site, detail_low, detail_high;
    Word f, input, output, key; /* of the operation */
    Word work; /* no mistake: what slow steps have done, which a sweep has yet to count towards its budget */
} ModelFault;

/* ---- The sweep ---- */

/* The sweep reads an object as a stream of events. An open operation occupies a slot from its call to its
 * return. A crashed operation takes no slot: it joins the class of those that have the same action. */
typedef enum {
    EVENT_CALL,     /* `action` enters slot `place`, and must take effect before it returns */
    EVENT_OPTIONAL, /* the same, but it need not take effect */
    EVENT_RETURN,   /* slot `place` is freed */
    EVENT_CRASH,    /* class `place` gains a member */
    EVENT_EXPIRE    /* nothing that is left could observe class `place` */
} EventKind;

typedef struct {
    Word kind;   /* an EventKind */
    Word place;  /* a slot or a class */
    Word action; /* an index among the distinct actions; class i has action i */
    Word due;    /* of a call or a return: the time of the return, or NONE if there is none */
} SweepEvent;

/* Where a configuration counts the spent members of one class: counts[word] >> shift & mask. The bit above
 * the count is the field's guard bit, which sweep/counts.cl explains. */
typedef struct {
    Word word, shift, mask;
} CountField;

enum {
    SWEEP_ATOMIC = 1 << 0,     /* an operation's substeps run back to back */
    SWEEP_REUSE_LIVE = 1 << 1, /* open operations are never spent, so each may take effect many times */
    SWEEP_ANY_START = 1 << 2,  /* begin in every state */
    SWEEP_LOSSLESS = 1 << 3,   /* stop with SWEEP_OVERFLOWED rather than go on without a configuration */
    SWEEP_TRACE = 1 << 4,      /* record the trail, for a witness; lane kernel only */
    /* These switch off the rules in sweep/rules. */
    SWEEP_NO_DOMINANCE = 1 << 5,
    SWEEP_NO_EAGER = 1 << 6,
    SWEEP_NO_HIDING = 1 << 7,
    SWEEP_NO_TWINS = 1 << 8,
    SWEEP_NO_WANTED = 1 << 9,     /* doom too */
    SWEEP_LAZY_CRASHES = 1 << 10, /* spend a crashed operation only at a return that needs one */
};

typedef enum {
    SWEEP_RUNNING,
    SWEEP_PASSED,     /* a configuration survived the last return */
    SWEEP_DIED,       /* none survived some return. That refutes the object only with LOSS_NONE */
    SWEEP_OVERFLOWED, /* it needed more memory than it had */
    SWEEP_ABANDONED   /* the host stopped it, or a step faulted */
} SweepStatus;

/* Why a sweep's frontier may lack configurations that the exact frontier has. The later is the worse. */
typedef enum {
    LOSS_NONE,
    LOSS_TRIMMED, /* on purpose: by the beam's width, or by lazy crashes */
    LOSS_NO_ROOM  /* the frontier was full */
} Loss;

/* Each phase is a loop over a range of indices. sweep/sweep.cl has the table of which follows which. */
typedef enum {
    PHASE_CLEAR,  /* over cells: empty the hash tables */
    PHASE_ADMIT,  /* over the last return's frontier: copy its survivors into the new one */
    PHASE_EXPAND, /* over members of the frontier: add their successors */
    PHASE_GROW,   /* over the cells that the hash table has just gained: empty them */
    PHASE_RELINK, /* over members: enter them in the larger table */
    PHASE_TALLY,  /* over members: count their scores in a histogram */
    PHASE_DROP,   /* over members: remove those whose score is beyond the cut-off */
    PHASE_RANK,   /* over the last frontier: find the fewest classes that a survivor has overused */
    PHASE_CHOOSE  /* over the last frontier: find the first survivor with so few */
} SweepPhase;

/* One step of a recorded path: see sweep/trail.cl. A hidden operation has the result STEP_REFUSED. */
typedef struct {
    Word parent; /* the step before, or NONE */
    Word source; /* the index of the call's event, or a class with TRAIL_CLASS set */
    Word step;   /* choice << TRAIL_CHOICE_SHIFT | StepResult */
    Word moved;  /* during compaction, its new index; otherwise NONE */
} TrailStep;
#define TRAIL_CLASS 0x80000000U
enum { TRAIL_CHOICE_SHIFT = 2, TRAIL_RESULT_MASK = 3 };

/* The sizes of the structures in sweep/data.cl, which the host allocates and never reads. They depend on `n`,
 * the number of Bits in a set of slots. */
enum { TALLY_BINS = 16, SLOTS_PER_WORD = 64, MOST_SLOTS = 256 };
#define CONFIGURATION_WORDS(n) (4 * (n) + 8)
#define SLOT_ENTRY_WORDS(n) (4 * (n) + 8)
#define SLOT_SETS_WORDS(n) (16 * (n))
#define TRIM_HISTOGRAM_WORDS (3 * TALLY_BINS)
#define STATE_ENTRY_WORDS(n) (2 * (n) + 2)
#define CLASS_ENTRY_WORDS(n) (2 * (n) + 4)
#define FRONTIER_CELL_WORDS(n) (2 * (n) + 2)

/* An open hash table needs a free cell, and is fast while a third of them are. */
#define FRONTIER_CELLS_FOR(members) ((members) + (members) / 2 + 1)

/* ---- A sweep's record: what the host sets ---- */

/* The sizes of an object's event stream, which are the same for every sweep of it. */
typedef struct {
    Word event_count;    /* the last event is a return */
    Word class_count;    /* of crashed operations */
    Word slot_count;     /* the most operations that are open at once */
    Word state_count;    /* if every action is a transition, the number of states; otherwise 0 */
    Word count_words;    /* in a configuration, for the counts of all classes */
    Word state_words;    /* in a configuration, for the model's state */
    Word progress_words; /* in a configuration, for each slot's progress through its substeps */
    Word flags;          /* SWEEP_ATOMIC and SWEEP_ANY_START */
} SweepInputShape;

/* Where the parts of an event stream are in the input. */
typedef struct {
    Word events;  /* SweepEvent[event_count] */
    Word actions; /* Action[], each distinct one once */
    Word fields;  /* CountField[class_count] */
    Word pool;    /* the model's parameters and operands */
    Word start;   /* the first state */
    Word guards;  /* a mask for each count word: the guard bits */
    Word counted; /* a mask for each count word: the fields of the classes that cannot be overused */
} SweepInputOffsets;

/* How the stream is to be swept. */
typedef struct {
    Word flags; /* SWEEP_ flags, besides the stream's */
    Word width; /* of the beam: configurations kept after each round, or NONE for all */
    Word slack; /* of the beam: by how much a configuration may exceed the fewest crashed operations spent */
    Word capacity; /* the most configurations at one return */
    /* A launch of the lane or the group kernel ends when so many configurations are waiting to be expanded,
     * for the host to go on in the wide kernel. NONE is never. */
    Word large_round;
} SweepTask;

/* Where things are in the workspace, in this order. The types are those of sweep/data.cl. */
typedef struct {
    Word sets;            /* SlotSets, and then a TrimHistogram */
    Word slots;           /* SlotEntry[slot_count] */
    Word states;          /* StateEntry[state_count] */
    Word classes;         /* ClassEntry[class_count] */
    Word retained;        /* a mask for each count word: all but the counts of expired classes */
    Word cells;           /* FrontierCell[], enough for the capacity */
    Word halves;          /* Configuration[2][capacity + 1]: this return's frontier, and the last one's */
    Word trail;           /* TrailStep[] */
    Word candidates;      /* Configuration[] */
    Word candidate_cells; /* FrontierCell[] */
    Word stride;          /* words from one configuration to the next */
} SweepSpaceLayout;

/* ---- A sweep's record: how far the kernels have got ---- */

/* What is left of a phase. */
typedef struct {
    Word phase;     /* a SweepPhase */
    Word next, end; /* the indices that it has yet to cover */
} SweepPhaseCursor;

typedef struct {
    SweepPhaseCursor cursor;
    SweepPhaseCursor interrupted; /* the phase to resume once the hash table has grown */
    Word position;                /* events read; the last of them is the current return */
    Word returning;               /* the slot of the current return */
    Word seeded;                  /* bool: the start states have been admitted */
    Word round_end;               /* the members from here on have not been given to a round yet */
    Word active_classes;          /* how many classes have members and have not expired */
    Word useful_classes;          /* how many of those are worth trying at this return... */
    Word useful_position;         /* ...if this equals `position` */
} SweepProgress;

/* The configurations at the current return: see sweep/frontier.cl. */
typedef struct {
    Word half_index;   /* which of the two halves they are in */
    Word base;         /* the serial number of the first */
    Word count;        /* that have been added, including any that have since been removed */
    Word survivors;    /* how many of that count survive the return */
    Word cell_count;   /* of the hash table, which starts small */
    Word member_limit; /* the count at which the table must grow, unless this is the capacity */
    Word outgrown;     /* bool: the superstep met that limit */
} SweepFrontier;

/* Of a sweep that work-items share: see sweep/candidates.cl. The host sets the first four. */
typedef struct {
    Word capacity, cell_count;
    Word run;   /* how many places a work-item takes at a time */
    Word grain; /* configurations to expand in one superstep, so that their candidates fit */
    Word base;  /* the serial number of the first */
    Word count; /* places taken in this superstep, which can exceed the capacity */
} SweepCandidates;

/* Numbers of crashed operations that a configuration has spent, by which a beam bounds its search. */
typedef struct {
    Word floor;  /* the fewest among the last return's survivors */
    Word fewest; /* the fewest among this return's survivors so far, or NONE */
    Word limit;  /* the most that a successor may have, or NONE for no limit */
} SweepCrashBounds;

/* Of the trim in progress: see sweep/trim.cl. */
typedef struct {
    Word of_survivors; /* bool: it trims the survivors, and not the others */
    Word from;         /* the first member that it looks at */
    Word is_scored;    /* bool: an earlier tally has given those members their scores */
    Word low, high;    /* the range of scores that holds the cut-off. In the end `high` is the cut-off */
    Word vacancies;    /* the width, less the members that score below `low` */
} SweepTrim;

/* Numbers of TrailSteps. */
typedef struct {
    Word capacity, count;
    Word threshold; /* beyond this count, the trail is compacted after a return */
} SweepTrailSize;

typedef struct {
    Word status;              /* a SweepStatus */
    Word loss;                /* the worst Loss so far */
    Word kept_low, kept_high; /* the two halves of the sum of the frontier's counts at all past returns */
    Word fewest_overused;     /* after PHASE_RANK */
    Word best;                /* after PHASE_CHOOSE: the index of the best survivor */
    Word best_counts;         /* once passed: the workspace offset of its counts */
} SweepResult;

/* The host zeroes these before each launch. */
typedef struct {
    Word work;        /* done so far, in units of about one comparison of configurations */
    Word work_before; /* the same, when the current superstep began */
    Word paused;      /* bool: the rest of the launch is to do nothing */
    Word groups_run;  /* in the wide kernel's current superstep */
} SweepLaunchState;

/* The record of one sweep. With its workspace, it is all that any kernel needs to resume the sweep. The host
 * zeroes the fields that it does not set. */
typedef struct {
    RecordHeader header;
    SweepInputShape shape;
    SweepInputOffsets input;
    SweepTask task;
    SweepSpaceLayout space;

    SweepProgress progress;
    SweepFrontier frontier;
    SweepCandidates candidates;
    SweepCrashBounds crashed;
    SweepTrim trim;
    SweepTrailSize trail;

    SweepResult result;
    SweepLaunchState launch;
    ModelFault fault;
} Sweep;

/* ---- Replay ---- */

typedef struct {
    Action action;
    Word choice;
    Word progress; /* the workspace offset of its operation's progress */
} ReplayStep;

/* One step from a state of its own, for a search that the host runs. */
typedef struct {
    Action action;
    Word choice;
    Word state, progress; /* offsets in the workspace */
    Word pool;            /* an offset in the input */
    Word result, choices; /* from the kernel: a StepResult, and how many choices the step has */
    Word is_too_late;     /* from the kernel: see hooks.cl */
} Trial;

/* A replay's launch has this one record. For a witness, the workspace starts with the state, and has a word
 * for each step's result. For trials, it starts with those. */
typedef struct {
    RecordHeader header;
    Word steps, pool; /* offsets in the input */
    Word results;     /* an offset in the workspace */
    Word from, to;    /* the steps to take */
    Word trials;      /* how many; after a fault, how many came before it */
    ModelFault fault;
} Replay;

#endif
