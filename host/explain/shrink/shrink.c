/* Delta debugging (Zeller and Hildebrandt), with moves that cannot turn a valid history invalid.
 *
 * A move is tried on ever smaller chunks of the excerpt. Its candidates are checked in batches, and the first
 * that is still invalid takes the excerpt's place. Rounds of all the moves go on until one changes nothing.
 */
#include "explain/shrink/shrink.h"

#include "explain/excerpt_task.h"
#include "explain/shrink/rewrite.h"
#include "explain/shrink/support.h"

/* For weakening and abridging in the first round, in place of READABLE, since dropping may yet do the rest.
 */
enum { PROMISING = 32 };
enum { READABLE_EFFECTS = 8 }; /* reads and writes of single cells, beyond which values are narrowed */
#define CANDIDATES_SHARE 0.02  /* of the time that is left, for each */

typedef struct {
    Rechecker *rechecker;
    Excerpt *excerpt;
    Support support; /* of the excerpt */
    Index cells;     /* of the excerpt */
    Excerpt candidates[LARGEST_BATCH];
    Excerpt draft; /* a rewritten excerpt, before what it no longer needs is dropped */
    Support draft_support;
    size_t accepted;
    bool undecided; /* some candidate was too hard */
} Shrinker;

/* Applies to the chunk [from, to). False if that would gain nothing. */
typedef bool Move(Shrinker *shrinker, size_t from, size_t to, Excerpt *candidate);

static bool can_go_on(const Shrinker *shrinker) { return rechecker_can_go_on(shrinker->rechecker); }

static void index_excerpt(Shrinker *shrinker) {
    if (support_prepare(shrinker->rechecker, shrinker->excerpt, &shrinker->support))
        find_cells(shrinker->rechecker, &shrinker->support.effects, &shrinker->cells);
}

static void swap(Excerpt *a, Excerpt *b) {
    Excerpt held = *a;
    *a = *b;
    *b = held;
}

static void accept(Shrinker *shrinker, Excerpt *candidate) {
    swap(shrinker->excerpt, candidate);
    shrinker->accepted++;
    index_excerpt(shrinker);
}

static void want_all(Shrinker *shrinker) {
    for (size_t i = 0; i < shrinker->excerpt->count; i++)
        shrinker->excerpt->items[i].wanted = true;
}

/* ---- Moves ---- */

static bool drop(Shrinker *shrinker, size_t from, size_t to, Excerpt *candidate) {
    return !support_surely_keeps(&shrinker->support, from, to) &&
           support_without(&shrinker->support, from, to, candidate) &&
           candidate->count < shrinker->excerpt->count;
}

/* Entries that support each other can only go together. So those that cannot go yet are left unwanted, and
 * will go with the last one that needs them. */
static bool drop_or_unwant(Shrinker *shrinker, size_t from, size_t to, Excerpt *candidate) {
    if (drop(shrinker, from, to, candidate))
        return true;
    for (size_t i = from; i < to; i++)
        shrinker->excerpt->items[i].wanted = false;
    return false;
}

static bool trim_draft(Shrinker *shrinker, Excerpt *candidate) {
    return support_prepare(shrinker->rechecker, &shrinker->draft, &shrinker->draft_support) &&
           support_without(&shrinker->draft_support, 0, 0, candidate) &&
           candidate->count < shrinker->excerpt->count;
}

static bool abridge(Shrinker *shrinker, size_t from, size_t to, Excerpt *candidate) {
    (void)from;
    return abridge_before(shrinker->rechecker, shrinker->excerpt, to, &shrinker->draft) &&
           trim_draft(shrinker, candidate);
}

/* A crashed operation has no result to explain, so it may free others to go. */
static bool weaken(Shrinker *shrinker, size_t from, size_t to, Excerpt *candidate) {
    const Rules *rules = &shrinker->rechecker->rules;
    if (!excerpt_copy(shrinker->rechecker, shrinker->excerpt, &shrinker->draft))
        return false;
    bool weakened = false;
    for (size_t i = from; i < to; i++) {
        ExcerptEntry *entry = &shrinker->draft.items[i];
        if (!is_crashed(entry) && !entry->is_evidence && weaken_entry(rules, entry))
            weakened = true;
    }
    return weakened && trim_draft(shrinker, candidate);
}

static bool narrow(Shrinker *shrinker, size_t from, size_t to, Excerpt *candidate) {
    return to - from < shrinker->cells.keys.count &&
           narrow_cells(shrinker->rechecker, shrinker->excerpt, &shrinker->cells, from, to, candidate);
}

/* ---- Trying them ---- */

/* Returns the index of the first candidate that is invalid, or `count`. */
static size_t first_invalid(Shrinker *shrinker, size_t count) {
    linsweep_verdict verdicts[LARGEST_BATCH];
    solve_excerpts(shrinker->rechecker, shrinker->candidates, count, CANDIDATES_SHARE, verdicts);
    size_t index = 0;
    for (; index < count && verdicts[index] != LINSWEEP_INVALID; index++)
        shrinker->undecided |= verdicts[index] != LINSWEEP_VALID;
    return index;
}

/* One pass with chunks of one size. `extent` is what the move counts in, which falls as candidates are
 * accepted. */
static void try_chunks(Shrinker *shrinker, Move *move, const size_t *extent, size_t size) {
    for (size_t from = 0; from < *extent && can_go_on(shrinker);) {
        size_t starts[LARGEST_BATCH], count = 0, most = batch_size_for(shrinker->excerpt->count);
        for (; from < *extent && count < most && can_go_on(shrinker); from += size)
            if (move(shrinker, from, MIN(from + size, *extent), &shrinker->candidates[count]))
                starts[count++] = from;
        size_t found = first_invalid(shrinker, count);
        if (found < count) {
            from = starts[found];
            accept(shrinker, &shrinker->candidates[found]);
        }
    }
}

static void try_everywhere(Shrinker *shrinker, Move *move, const size_t *extent) {
    for (size_t size = *extent; size > 1 && can_go_on(shrinker);) {
        size = (MIN(size, *extent) + 1) / 2;
        try_chunks(shrinker, move, extent, size);
    }
}

/* Applies a move to all but the shortest tail that it can. `best` is empty if there is none. */
static void find_tail(Shrinker *shrinker, Move *move, Excerpt *best) {
    size_t count = shrinker->excerpt->count;
    best->count = 0;
    for (size_t tail = 1; tail < count && can_go_on(shrinker); tail += (tail + 1) / 2)
        if (move(shrinker, 0, count - tail, &shrinker->candidates[0]) && first_invalid(shrinker, 1) == 0) {
            swap(best, &shrinker->candidates[0]);
            return;
        }
}

/* The failure is at the end, and its cause is usually close by, so this first tries to keep only a short
 * tail. */
static void keep_tail(Shrinker *shrinker, size_t tolerable) {
    Excerpt plain = {0}, abridged = {0};
    find_tail(shrinker, drop, &plain);
    size_t count = plain.count ? plain.count : shrinker->excerpt->count;
    if (count > tolerable)
        find_tail(shrinker, abridge, &abridged);
    if (abridged.count && abridged.count < count)
        accept(shrinker, &abridged);
    else if (plain.count)
        accept(shrinker, &plain);
    ARRAY_FREE(plain);
    ARRAY_FREE(abridged);
}

static void run_round(Shrinker *shrinker, size_t tolerable) {
    const size_t *entries = &shrinker->excerpt->count;
    want_all(shrinker);
    keep_tail(shrinker, tolerable);
    if (shrinker->support.effects.list.count > READABLE_EFFECTS)
        try_everywhere(shrinker, narrow, &shrinker->cells.keys.count);
    want_all(shrinker);
    try_everywhere(shrinker, drop, entries);
    try_everywhere(shrinker, drop_or_unwant, entries);
    if (*entries > tolerable && shrinker->support.state != STATE_IS_OPAQUE)
        try_everywhere(shrinker, weaken, entries);
}

bool shrink(Rechecker *rechecker, Excerpt *excerpt) {
    Shrinker shrinker = {.rechecker = rechecker, .excerpt = excerpt};
    index_excerpt(&shrinker);
    if (can_go_on(&shrinker))
        run_round(&shrinker, PROMISING);
    do {
        shrinker.accepted = 0;
        shrinker.undecided = false;
        if (can_go_on(&shrinker))
            run_round(&shrinker, READABLE);
    } while (shrinker.accepted);
    bool finished = can_go_on(&shrinker) && !shrinker.undecided;
    support_free(&shrinker.support);
    support_free(&shrinker.draft_support);
    index_free(&shrinker.cells);
    ARRAY_FREE(shrinker.draft);
    for (size_t i = 0; i < LARGEST_BATCH; i++)
        ARRAY_FREE(shrinker.candidates[i]);
    return finished;
}
