/* What a sweep keeps in its workspace, and one work-item's view of it. */

/* One way to explain the history so far. In memory it is followed by its counts of spent crashed operations,
 * the model's state, and each slot's progress. */
typedef struct {
    Slots owed;  /* operations that must still take effect */
    Slots spent; /* operations that no longer can. A read is never spent, since taking it again is harmless */
    Word survives;      /* bool: it is done with the returning operation, and goes on to the next return */
    Word mid_operation; /* under SWEEP_ATOMIC: one more than the slot that is between two substeps, or 0 */
    Word crashed;       /* crashed operations spent, in all */
    Word trail;         /* its last TrailStep, or NONE */
    Word hash;
    Word score;     /* during a trim */
    Word free_cell; /* of a candidate: the frontier's cell from which to look for a free one */
    Word removed;   /* bool: it was dominated or dropped. It keeps its place until the return ends */
} Configuration;

/* The open operation in one slot. */
typedef struct {
    Slots twins; /* open operations with the same action that return sooner */
    Slots hides; /* open operations whose effect it would wipe out */
    Action action;
    Word action_index, due; /* as in its call's event */
    Word event;             /* the index of that event */
    Word padding;
} SlotEntry;

/* The open operations, by kind. A slot that has been closed may stay in a set until it is reused, except in
 * `open` and `negated`, so the other sets are read only within `open` or a configuration's `owed`. */
typedef struct {
    Slots open;
    Slots newly_owed;        /* called since the last return, and not optional */
    Slots reads;             /* with TRAIT_READ_ONLY */
    Slots hideable;          /* with TRAIT_HIDEABLE */
    Slots owed_unless_spent; /* in every configuration, each of these is either owed or spent */
    Slots may_be_eager;      /* of other models: those that may have a step to take eagerly */
    Slots unconditional;     /* of transitions: those that are possible in every state */
    Slots negated;           /* of transitions: those with TRAIT_NEGATED */
} SlotSets;

/* For each bin: how many scores fell in it, and the extremes among them. */
typedef struct {
    Word count[TALLY_BINS], lowest[TALLY_BINS], highest[TALLY_BINS];
} TrimHistogram;

/* One state of a model with transitions. */
typedef struct {
    Slots tested_by;      /* open transitions whose `a` is this state */
    Word useful_position; /* the last return at which a crashed transition from here was worth trying */
    Word padding;
} StateEntry;

/* The crashed operations with one action. */
typedef struct {
    Slots twins;  /* open operations with that action */
    Word members; /* that have been called so far */
    Word padding;
    /* Two lists of classes are stored across the entries: entry i holds item i of each. */
    Word active; /* the classes that have members and have not expired */
    Word useful; /* those worth trying at this return */
} ClassEntry;

/* A place in a hash table of configurations: see frontier.cl. */
typedef struct {
    Word serial, hash;
    Slots signature;
} FrontierCell;

_Static_assert(WORDS_IN(FrontierCell) == FRONTIER_CELL_WORDS(SLOT_WORDS), "layout.h is out of step");
_Static_assert(WORDS_IN(Configuration) == CONFIGURATION_WORDS(SLOT_WORDS), "layout.h is out of step");
_Static_assert(WORDS_IN(SlotEntry) == SLOT_ENTRY_WORDS(SLOT_WORDS), "layout.h is out of step");
_Static_assert(WORDS_IN(SlotSets) == SLOT_SETS_WORDS(SLOT_WORDS), "layout.h is out of step");
_Static_assert(WORDS_IN(TrimHistogram) == TRIM_HISTOGRAM_WORDS, "layout.h is out of step");
_Static_assert(WORDS_IN(StateEntry) == STATE_ENTRY_WORDS(SLOT_WORDS), "layout.h is out of step");
_Static_assert(WORDS_IN(ClassEntry) == CLASS_ENTRY_WORDS(SLOT_WORDS), "layout.h is out of step");

/* A work-item's private view of one sweep: the offsets in its Sweep as pointers, and copies of the sizes that
 * the inner loops need. */
typedef struct {
    global Sweep *sweep;

    global const SweepEvent *events;
    global const Action *actions;
    global const CountField *fields;
    global const Word *pool, *start, *guards, *counted;

    global SlotSets *sets;
    global SlotEntry *slots;
    global StateEntry *states;
    global ClassEntry *classes;
    global Word *retained;
    global FrontierCell *cells, *candidate_cells;
    global Word *halves, *candidates;
    global TrailStep *trail;

    Word flags, stride, capacity, count_words, state_words, progress_words;
    Word exact_words; /* the state and all progress, which dominance needs to be equal */

    bool is_shared;         /* other work-items may be in the same superstep */
    Word item, item_count;  /* this work-item's index among them, and their number */
    Word draft, drafts_end; /* if shared: the places for candidates that it has taken and not yet filled */
    Word work;              /* not yet added to the sweep's */
} Search;

static inline Search open_search(global const Word *input, global Word *space, global Sweep *sweep, Word item,
                                 Word item_count, bool is_shared) {
    Search s;
    input += sweep->header.input;
    space += sweep->header.space;
    s.sweep = sweep;
    s.events = (global const SweepEvent *)(input + sweep->input.events);
    s.actions = (global const Action *)(input + sweep->input.actions);
    s.fields = (global const CountField *)(input + sweep->input.fields);
    s.pool = input + sweep->input.pool;
    s.start = input + sweep->input.start;
    s.guards = input + sweep->input.guards;
    s.counted = input + sweep->input.counted;
    s.sets = (global SlotSets *)(space + sweep->space.sets);
    s.slots = (global SlotEntry *)(space + sweep->space.slots);
    s.states = (global StateEntry *)(space + sweep->space.states);
    s.classes = (global ClassEntry *)(space + sweep->space.classes);
    s.retained = space + sweep->space.retained;
    s.cells = (global FrontierCell *)(space + sweep->space.cells);
    s.candidate_cells = (global FrontierCell *)(space + sweep->space.candidate_cells);
    s.halves = space + sweep->space.halves;
    s.candidates = space + sweep->space.candidates;
    s.trail = (global TrailStep *)(space + sweep->space.trail);
    s.flags = sweep->shape.flags | sweep->task.flags;
    s.stride = sweep->space.stride;
    s.capacity = sweep->task.capacity;
    s.count_words = sweep->shape.count_words;
    s.state_words = MODEL_HAS_TRANSITIONS ? 1 : sweep->shape.state_words;
    s.progress_words = MODEL_HAS_TRANSITIONS ? 0 : sweep->shape.progress_words;
    s.exact_words = s.state_words + s.progress_words * sweep->shape.slot_count;
    s.is_shared = is_shared;
    s.item = item;
    s.item_count = item_count;
    s.draft = s.drafts_end = s.work = 0;
    KERNEL_ASSERT(sweep->shape.slot_count <= SLOT_WORDS * SLOTS_PER_WORD);
    KERNEL_ASSERT(WORDS_IN(Configuration) + s.count_words + s.exact_words <= s.stride);
    KERNEL_ASSERT(!(is_shared && s.flags & SWEEP_TRACE));
    return s;
}

/* ---- Finding things ---- */

/* The frontier moves from one half to the other at each return. A half has one place beyond its capacity, in
 * which a successor can be built and compared even when there is no room to keep it. */
static inline global Configuration *in_half(const Search *s, Word half_index, Word index) {
    KERNEL_ASSERT(half_index < 2 && index <= s->capacity);
    return (global Configuration *)(s->halves + ((size_t)half_index * (s->capacity + 1) + index) * s->stride);
}

static inline global Configuration *frontier_member(const Search *s, Word index) {
    return in_half(s, s->sweep->frontier.half_index, index);
}

static inline global Configuration *candidate_at(const Search *s, Word index) {
    KERNEL_ASSERT(index < s->sweep->candidates.capacity);
    return (global Configuration *)(s->candidates + (size_t)index * s->stride);
}

static inline global StateEntry *state_entry_of(const Search *s, Word state) {
    KERNEL_ASSERT(state < s->sweep->shape.state_count);
    return &s->states[state];
}

static inline global TrimHistogram *trim_histogram_of(const Search *s) {
    return (global TrimHistogram *)(s->sets + 1);
}

/* ---- Configurations ---- */

static inline global Word *counts_of(global Configuration *c) { return (global Word *)(c + 1); }

static inline global Word *state_of(const Search *s, global Configuration *c) {
    return counts_of(c) + s->count_words;
}

static inline bool is_live_survivor(global Configuration *c) { return c->survives && !c->removed; }

/* Leaves `hash` and `removed` for the frontier to set. */
static inline void copy_configuration(Search *s, global Configuration *to, global Configuration *from) {
    to->owed = from->owed;
    to->spent = from->spent;
    to->survives = from->survives;
    to->mid_operation = from->mid_operation;
    to->crashed = from->crashed;
    to->trail = from->trail;
    to->score = to->free_cell = 0;
    for (Word i = 0; i < s->count_words + s->exact_words; i++)
        counts_of(to)[i] = counts_of(from)[i];
    s->work += s->stride / 4;
}

/* ---- Updates to the sweep's counters, which are atomic only if the sweep is shared ---- */

static inline void add_to(const Search *s, global Word *place, Word amount) {
    if (s->is_shared)
        atomic_add(place, amount);
    else
        *place += amount;
}

static inline void raise_to(const Search *s, global Word *place, Word value) {
    if (s->is_shared)
        atomic_max(place, value);
    else
        *place = max(*place, value);
}

static inline void lower_to(const Search *s, global Word *place, Word value) {
    if (s->is_shared)
        atomic_min(place, value);
    else
        *place = min(*place, value);
}

static inline void note_loss(const Search *s, Loss loss) { raise_to(s, &s->sweep->result.loss, loss); }
