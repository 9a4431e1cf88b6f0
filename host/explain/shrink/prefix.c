/* A valid history has an order that goes on from one of a cut's states (solve/cuts.h). An operation that may
 * be on either side counts as crashed, so the rest of that order explains the rest of the history. So if that
 * rest fails from every one of the states, the history fails.
 *
 * Finding the states takes an exact sweep, which may be too much. If the model can reach only a few states at
 * all, those serve for any cut. */
#include "explain/shrink/prefix.h"

#include "explain/excerpt_task.h"
#include "explain/shrink/shrink.h"

enum { MOST_EXACT = 1 << 10, MOST_CONFIGURATIONS = 1 << 20, MOST_CONFIGURATIONS_IF_FEW_STATES = 1 << 12 };
enum { MOST_CANDIDATES = 2 * MOST_CUTS, PARTS_OF_ROOM = 4, BYTES_PER_CONFIGURATION = 256 };
#define SWEEP_SHARE 0.7      /* of the time that is left */
#define CANDIDATES_SHARE 0.2 /* the same, for each */

typedef struct {
    const Cut *cut; /* NULL for one from any state */
    Time time;
    size_t cost; /* roughly, how much there would be to read */
} Candidate;

typedef struct {
    Rechecker *rechecker;
    const Excerpt *excerpt;
    const Failure *failure;
    Words all_states; /* if they are few */
    Cuts cuts;
    Words whole_index; /* by operation of the task: its index for the cuts */
    Excerpt rest;
    Candidate candidates[MOST_CANDIDATES];
    size_t count;
} PrefixFinder;

/* The sweep is of the operations as they were recorded. Those that are open at the failure keep their
 * results there, which leaves it fewer configurations. */
static void find_states(PrefixFinder *finder, Excerpt *excerpt) {
    Rechecker *rechecker = finder->rechecker;
    const Explainer *explainer = explainer_of(&rechecker->rules);
    Excerpt whole = {0};
    ExcerptTask converted = {0};
    ARRAY(bool) only_reads = {0};
    double deadline = clock_seconds() + SWEEP_SHARE * (rechecker->deadline - clock_seconds());
    bool ok = excerpt_whole(rechecker, &whole) && excerpt_task_make(rechecker, &whole, &converted) &&
              ARRAY_RESIZE(only_reads, whole.count) &&
              words_fill(&finder->whole_index, rechecker->objects->count, NONE);
    rechecker_require(rechecker, ok);
    Rewriter rewriter = {.rules = &rechecker->rules, .values = rechecker->values};
    if (ok && explainer->list_states)
        explainer->list_states(&rewriter, &whole, deadline, &finder->all_states);
    for (Word i = 0; ok && i < only_reads.count; i++) {
        finder->whole_index.items[whole.items[i].id.operation] = i;
        only_reads.items[i] = whole.items[i].only_reads;
    }
    for (size_t i = 0; ok && i < excerpt->count; i++)
        excerpt->items[i].only_reads =
            only_reads.items[finder->whole_index.items[excerpt->items[i].id.operation]];
    if (ok && rechecker_require(rechecker, !rewriter.no_memory) && excerpt->count > READABLE) {
        uint64_t room = rechecker_room(rechecker) / PARTS_OF_ROOM;
        size_t most = finder->all_states.count ? MOST_CONFIGURATIONS_IF_FEW_STATES : MOST_CONFIGURATIONS;
        size_t most_exact = tuned(solver_options(rechecker->solver), TUNE_TINY) ? 1 : MOST_EXACT;
        CutsQuery query = {finder->failure->time,
                           only_reads.items,
                           most_exact,
                           MIN(most, room / BYTES_PER_CONFIGURATION),
                           room,
                           deadline};
        Task task = as_task(&converted);
        rechecker->status = solver_find_cuts(rechecker->solver, &rechecker->rules, rechecker->values, &task,
                                             query, &finder->cuts, rechecker->error);
        rechecker->deadline += finder->cuts.delay;
    }
    excerpt_task_free(&converted);
    ARRAY_FREE(only_reads);
    ARRAY_FREE(whole);
}

/* ---- Candidates ---- */

typedef enum { SIDE_BEFORE, SIDE_EITHER, SIDE_AFTER } Side;

static Side side_of(const PrefixFinder *finder, const Candidate *candidate, const ExcerptEntry *entry) {
    if (entry->begin > candidate->time)
        return SIDE_AFTER;
    if (!candidate->cut)
        return entry->end <= candidate->time ? SIDE_BEFORE : SIDE_EITHER;
    Word index = finder->whole_index.items[entry->id.operation];
    if (finder->cuts.placed_from.items[index] <= candidate->time)
        return SIDE_BEFORE;
    for (size_t i = 0; i < candidate->cut->unplaced.count; i++)
        if (candidate->cut->unplaced.items[i] == index)
            return SIDE_EITHER;
    return SIDE_AFTER;
}

/* Fills `rest` with what follows a candidate's cut, and returns how many entries are before it. */
static size_t make_rest(PrefixFinder *finder, const Candidate *candidate) {
    size_t before = finder->rest.count = 0;
    for (size_t i = 0; i < finder->excerpt->count; i++) {
        ExcerptEntry entry = finder->excerpt->items[i];
        Side side = side_of(finder, candidate, &entry);
        before += side == SIDE_BEFORE;
        bool stays = is_crashed(&entry)
                         ? side != SIDE_BEFORE && !entry.only_reads
                         : side == SIDE_AFTER ||
                               (side == SIDE_EITHER && weaken_entry(&finder->rechecker->rules, &entry));
        if (stays)
            finder->rest.items[finder->rest.count++] = entry;
    }
    return before;
}

/* A state counts as much as a completed operation, and most crashed ones will be left out. A cut within the
 * failing operation hides what happened earlier in it, so it must spare the reader much. */
static void add_candidate(PrefixFinder *finder, const Cut *cut, Time time) {
    Candidate candidate = {cut, time, cut ? cut->states.count : 1};
    if (finder->count == MOST_CANDIDATES || !make_rest(finder, &candidate))
        return;
    for (size_t i = 0; i < finder->rest.count; i++)
        candidate.cost += !is_crashed(&finder->rest.items[i]);
    if (time > rechecker_operation(finder->rechecker, finder->failure->failing)->call)
        candidate.cost += READABLE / 2;
    finder->candidates[finder->count++] = candidate;
}

static void add_candidates(PrefixFinder *finder) {
    for (size_t i = 0; i < finder->cuts.count; i++)
        add_candidate(finder, &finder->cuts.items[i], finder->cuts.items[i].time);
    const Excerpt *excerpt = finder->excerpt;
    for (size_t tail = 1; finder->all_states.count && tail < excerpt->count; tail += tail / 4 + 1) {
        Time begin = excerpt->items[excerpt->count - tail].begin, last = 0;
        for (size_t i = 0; i < excerpt->count - tail; i++)
            last = excerpt->items[i].end < begin ? MAX(last, excerpt->items[i].end) : last;
        if (last && (!finder->count || finder->candidates[finder->count - 1].cut ||
                     finder->candidates[finder->count - 1].time != last))
            add_candidate(finder, NULL, last);
    }
}

/* Of two that cost the same, the later is the likelier to fail. */
static int by_cost(const void *a, const void *b) {
    const Candidate *first = a, *second = b;
    uint64_t one = pair_key((uint32_t)first->cost, ~first->time),
             other = pair_key((uint32_t)second->cost, ~second->time);
    return (one > other) - (one < other);
}

/* Leaves the rechecker's start set if the rest fails. */
static bool try_candidate(PrefixFinder *finder, const Candidate *candidate, Prefix *prefix) {
    Rechecker *rechecker = finder->rechecker;
    const Words *states = candidate->cut ? &candidate->cut->states : &finder->all_states;
    Prefix made = {value_of_items(rechecker->values, KIND_VECTOR, states->items, states->count),
                   !candidate->cut, candidate->time, make_rest(finder, candidate)};
    if (!rechecker_require(rechecker, made.states != VALUE_ABSENT))
        return false;
    rechecker->start = made.states;
    if (solve_excerpt(rechecker, &finder->rest, CANDIDATES_SHARE) == LINSWEEP_INVALID)
        *prefix = made;
    rechecker->start = prefix->states;
    return prefix->states != VALUE_NIL;
}

void replace_prefix(Rechecker *rechecker, Excerpt *excerpt, const Failure *failure, Prefix *prefix) {
    const Rules *rules = &rechecker->rules;
    if (!rules->model->state_as_value || rules->model->has_substeps || !keeps_real_time(rules->condition))
        return;
    PrefixFinder finder = {.rechecker = rechecker, .excerpt = excerpt, .failure = failure};
    find_states(&finder, excerpt);
    if (excerpt->count > READABLE && rechecker_can_go_on(rechecker) &&
        excerpt_reserve(rechecker, &finder.rest, excerpt->count))
        add_candidates(&finder);
    qsort(finder.candidates, finder.count, sizeof *finder.candidates, by_cost);
    for (size_t i = 0; i < finder.count && rechecker_can_go_on(rechecker); i++)
        if (try_candidate(&finder, &finder.candidates[i], prefix)) {
            excerpt_copy(rechecker, &finder.rest, excerpt);
            break;
        }
    cuts_free(&finder.cuts);
    ARRAY_FREE(finder.all_states);
    ARRAY_FREE(finder.whole_index);
    ARRAY_FREE(finder.rest);
}

/* ---- Crashed entries ---- */

/* Copies all but the crashed entries among those from `from` up to `to`. False if there are none. */
static bool without_crashed(const Excerpt *excerpt, size_t from, size_t to, Excerpt *result) {
    result->count = 0;
    for (size_t i = 0; i < excerpt->count; i++)
        if (i < from || i >= to || !is_crashed(&excerpt->items[i]))
            result->items[result->count++] = excerpt->items[i];
    return result->count < excerpt->count;
}

size_t leave_out_idle(Rechecker *rechecker, Excerpt *excerpt, Time failure) {
    size_t count = excerpt->count;
    Excerpt candidate = {0}, before = {0};
    for (size_t size = excerpt_reserve(rechecker, &candidate, count) ? count : 0; size;
         size = size > 1 ? (size + 1) / 2 : 0)
        for (size_t from = 0, next; from < excerpt->count && rechecker_can_go_on(rechecker); from = next) {
            next = from + size;
            if (without_crashed(excerpt, from, next, &candidate) &&
                excerpt_until(rechecker, &candidate, failure - 1, &before) &&
                solve_excerpt(rechecker, &before, CANDIDATES_SHARE) == LINSWEEP_VALID) {
                next -= excerpt->count - candidate.count;
                excerpt_copy(rechecker, &candidate, excerpt);
            }
        }
    ARRAY_FREE(candidate);
    ARRAY_FREE(before);
    return count - excerpt->count;
}
