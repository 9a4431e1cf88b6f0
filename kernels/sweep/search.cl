/* The sweep's data, and one work-item's view of it. */

/* Followed in memory by its counts, its state, and each slot's progress. */
typedef struct {
    Slots owed;    /* operations that must still take effect */
    Slots spent;   /* operations that no longer can */
    Word finished; /* the returning operation is behind it */
    Word holder;   /* one more than the slot that is between two substeps of an atomic operation, or 0 */
    Word crashed;  /* crashed operations spent, in all */
    Word trail;
    Word hash, score;
    Word free_cell; /* of a candidate: where the members with its hash ended */
    Word gone;      /* dominated, or dropped */
} Configuration;

/* The open operation in one slot. */
typedef struct {
    Slots twins; /* open operations with the same action that return sooner */
    Slots hides;
    Action action;
    Word action_index, due, event, unused;
} SlotEntry;

typedef struct {
    Slots open;
    Slots fresh; /* owed, and called since the last return */
    Slots reads, hideable;
    Slots strict;        /* owed exactly when unspent, so dominance cannot tell two ways apart */
    Slots watchful;      /* may have a step that can be taken eagerly */
    Slots unconditional; /* transitions from every state */
    Slots negated;
    Word tally[TALLY_BINS], lowest[TALLY_BINS], highest[TALLY_BINS];
} Table;

/* Of models with transitions. */
typedef struct {
    Slots guarded; /* open transitions that name this state as their guard */
    Word leads;    /* the position at which a crashed transition from here was last worth trying */
    Word unused;
} StateEntry;

/* Crashed operations with one action. The last two fields are cells of two lists of classes. */
typedef struct {
    Slots twins; /* live operations with that action */
    Word members, unused;
    Word active; /* the classes that have members and have not expired */
    Word menu;   /* those worth trying at this return */
} ClassEntry;

/* A place in a hash table of configurations: see frontier.cl. */
typedef struct {
    Word serial, hash;
    Slots signature;
} FrontierCell;

_Static_assert(WORDS_IN(FrontierCell) == FRONTIER_CELL_WORDS(SLOT_WORDS), "layout.h is out of step");
_Static_assert(WORDS_IN(Configuration) == CONFIGURATION_WORDS(SLOT_WORDS), "layout.h is out of step");
_Static_assert(WORDS_IN(SlotEntry) == SLOT_ENTRY_WORDS(SLOT_WORDS), "layout.h is out of step");
_Static_assert(WORDS_IN(Table) == TABLE_WORDS(SLOT_WORDS), "layout.h is out of step");
_Static_assert(WORDS_IN(StateEntry) == STATE_ENTRY_WORDS(SLOT_WORDS), "layout.h is out of step");
_Static_assert(WORDS_IN(ClassEntry) == CLASS_ENTRY_WORDS(SLOT_WORDS), "layout.h is out of step");

typedef struct {
    global Sweep *sweep;
    global const Event *events;
    global const Action *actions;
    global const CountField *fields;
    global const Word *pool, *start, *guards, *counted;
    global Table *table;
    global SlotEntry *slots;
    global StateEntry *states;
    global ClassEntry *classes;
    global Word *retained; /* masks the counts of the classes that have not expired */
    global FrontierCell *cells, *candidate_cells;
    global Word *halves, *candidates;
    global TrailStep *trail;
    Word flags, stride, capacity, count_words, state_words, progress_words;
    Word exact_words; /* the state and all progress */
    Word id, size;    /* this work-item among those that share the sweep */
    bool shared;
    Word draft, drafts_end; /* in a team: the places for candidates that it has taken and not yet filled */
    Word work;
} Search;

static inline Search open_search(global const Word *input, global Word *space, global Sweep *sweep, Word id,
                                 Word size, bool shared) {
    Search s;
    input += sweep->header.input;
    space += sweep->header.space;
    s.sweep = sweep;
    s.events = (global const Event *)(input + sweep->events);
    s.actions = (global const Action *)(input + sweep->actions);
    s.fields = (global const CountField *)(input + sweep->fields);
    s.pool = input + sweep->pool;
    s.start = input + sweep->start;
    s.guards = input + sweep->guards;
    s.counted = input + sweep->counted;
    s.table = (global Table *)(space + sweep->table);
    s.slots = (global SlotEntry *)(space + sweep->slots);
    s.states = (global StateEntry *)(space + sweep->states);
    s.classes = (global ClassEntry *)(space + sweep->classes);
    s.retained = space + sweep->retained;
    s.cells = (global FrontierCell *)(space + sweep->cells);
    s.candidate_cells = (global FrontierCell *)(space + sweep->candidate_cells);
    s.halves = space + sweep->halves;
    s.candidates = space + sweep->candidates;
    s.trail = (global TrailStep *)(space + sweep->trail);
    s.flags = sweep->flags;
    s.stride = sweep->stride;
    s.capacity = sweep->capacity;
    s.count_words = sweep->count_words;
#ifdef MODEL_TRANSITIONS
    s.state_words = 1;
    s.progress_words = 0;
#else
    s.state_words = sweep->state_words;
    s.progress_words = sweep->progress_words;
#endif
    s.exact_words = s.state_words + s.progress_words * sweep->slot_count;
    s.id = id;
    s.size = size;
    s.shared = shared;
    s.draft = s.drafts_end = s.work = 0;
    return s;
}

/* The frontier moves from one half to the other at each return. A half has one spare place, for a draft. */
static inline global Configuration *in_half(const Search *s, Word half_index, Word index) {
    return (global Configuration *)(s->halves + ((size_t)half_index * (s->capacity + 1) + index) * s->stride);
}

static inline global Configuration *at(const Search *s, Word index) {
    return in_half(s, s->sweep->half_index, index);
}

static inline global Configuration *candidate_at(const Search *s, Word index) {
    return (global Configuration *)(s->candidates + (size_t)index * s->stride);
}

static inline global Word *counts_of(global Configuration *c) { return (global Word *)(c + 1); }

static inline global Word *state_of(const Search *s, global Configuration *c) {
    return counts_of(c) + s->count_words;
}

static inline void copy_configuration(Search *s, global Configuration *to, global Configuration *from) {
    to->owed = from->owed;
    to->spent = from->spent;
    to->finished = from->finished;
    to->holder = from->holder;
    to->crashed = from->crashed;
    to->trail = from->trail;
    to->score = to->free_cell = 0;
    for (Word i = 0; i < s->count_words + s->exact_words; i++)
        counts_of(to)[i] = counts_of(from)[i];
    s->work += s->stride / 4;
}

/* A class of crashed operations has no progress, and passes slot 0. */
static inline Step step_of(const Search *s, global Configuration *c, Action action, Word slot) {
    Step step = {action, state_of(s, c), state_of(s, c) + s->state_words + slot * s->progress_words, s->pool,
                 0};
    return step;
}

/* Updates to what the work-items share. Alone, they need not be atomic. */

static inline Word add_to(const Search *s, global Word *place, Word amount) {
    if (s->shared)
        return atomic_add(place, amount);
    *place += amount;
    return *place - amount;
}

static inline void raise_to(const Search *s, global Word *place, Word value) {
    if (s->shared)
        atomic_max(place, value);
    else
        *place = max(*place, value);
}

static inline void lower_to(const Search *s, global Word *place, Word value) {
    if (s->shared)
        atomic_min(place, value);
    else
        *place = min(*place, value);
}
