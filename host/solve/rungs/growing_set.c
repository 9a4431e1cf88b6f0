/* Growing set: decides a set from which nothing is removed, with a pass over its results and no search.
 *
 * Such a set's whole reads take effect in order of size, and each must hold the one before. An element joins
 * at one instant: after all that lacks it, and before all that has it. That is a fixed order, so the earliest
 * instants that keep it are the best:
 *
 *   - An element joins no earlier than the first call that adds it, the calls that find it absent, and the
 *     last whole read without it.
 *   - A whole read takes effect no earlier than its call, the read before it, and the joining of its
 * elements.
 *
 * The set is valid exactly if each element then joins before anything that adds or finds it returns, and each
 * whole read takes effect by its own return. The first completion that fails is found by bisection. */
#include "base/index.h"
#include "problem/elements.h"
#include "solve/rungs/rung.h"

enum { WORK_PER_ENTRY = 4, WORK_PER_WORD = 8 };

typedef struct {
    Time joins;      /* TIME_NEVER if it cannot */
    Time due;        /* by which it must have joined */
    Word first_read; /* the rank of the first whole read that has it, or NONE */
    Word adder;      /* the first entry that adds it, or NONE */
} Element;

typedef struct {
    const Problem *problem;
    ARRAY(uint64_t) reads; /* the whole ones, by rank: each one's size and entry */
    Words instants;        /* by rank: when that read, or else the last before it, takes effect */
    ARRAY(Element) elements;
    uint64_t work; /* of one pass */
} GrowingSet;

static bool applies(const Problem *problem, const Options *options) {
    if (!problem->elements || tuned(options, TUNE_NO_SPLIT))
        return false;
    for (size_t i = 0; i < problem->entries.count; i++)
        if (!entry_only_reads(&problem->entries.items[i]) &&
            !entry_membership(problem, &problem->entries.items[i]).is_in)
            return false;
    return true;
}

static bool rank_reads(GrowingSet *set) {
    const Problem *problem = set->problem;
    set->work = WORK_PER_ENTRY * problem->entries.count;
    for (Word i = 0; i < problem->entries.count; i++) {
        Membership read = entry_membership(problem, &problem->entries.items[i]);
        Word size = 0;
        for (const Word *listed = read.listed; listed && *listed != NONE; listed += 2) {
            size += (Word)__builtin_popcount(listed[1]);
            set->work += WORK_PER_WORD;
        }
        if (read.listed && !ARRAY_PUSH(set->reads, pair_key(size, i)))
            return false;
    }
    sort_keys(set->reads.items, set->reads.count);
    return ARRAY_RESIZE(set->instants, set->reads.count) &&
           ARRAY_RESIZE(set->elements, element_count(problem));
}

/* ---- One pass, in which only what has returned by `until` must take effect ---- */

/* False if an element that is there from the start is found absent. */
static bool bound_elements(GrowingSet *set, Time until) {
    const Problem *problem = set->problem;
    for (size_t i = 0; i < set->elements.count; i++)
        set->elements.items[i] = (Element){0, TIME_NEVER, NONE, NONE};
    for (Word i = 0; i < problem->entries.count; i++) {
        const Entry *entry = &problem->entries.items[i];
        Membership membership = entry_membership(problem, entry);
        if (membership.listed)
            continue;
        Element *element = &set->elements.items[membership.element];
        bool counts = entry_completion(entry) <= until;
        if (is_in_at_start(problem, membership.element)) {
            if (counts && !membership.is_in)
                return false;
            continue;
        }
        if (!entry_only_reads(entry) && element->adder == NONE)
            element->adder = i;
        if (element->adder == i || (counts && !membership.is_in))
            element->joins = entry->call;
        if (counts && membership.is_in)
            element->due = MIN(element->due, entry->due);
    }
    for (Word i = 0; i < set->elements.count; i++)
        if (set->elements.items[i].adder == NONE && !is_in_at_start(problem, i))
            set->elements.items[i].joins = TIME_NEVER;
    return true;
}

/* Notes the elements that are new in a read, and moves `*instant` past their joining. Returns their number.
 */
static Word note_newcomers(GrowingSet *set, Word rank, const Word *listed, Word *held, Time *instant) {
    Word count = 0;
    for (; *listed != NONE; listed += 2) {
        for (Word fresh = listed[1] & ~held[listed[0]]; fresh; fresh &= fresh - 1, count++) {
            Element *element =
                &set->elements.items[listed[0] * ELEMENTS_PER_WORD + (Word)__builtin_ctz(fresh)];
            element->first_read = rank;
            *instant = MAX(*instant, element->joins);
        }
        held[listed[0]] |= listed[1];
    }
    return count;
}

/* `held` is scratch space for a state. */
static bool place_reads(GrowingSet *set, Time until, Word *held) {
    const Problem *problem = set->problem;
    Word size = 0;
    for (size_t i = 0; i < problem->start.count; i++) {
        held[i] = problem->start.items[i];
        size += (Word)__builtin_popcount(held[i]);
    }
    Time instant = 0;
    for (Word rank = 0; rank < set->reads.count; rank++) {
        const Entry *read = &problem->entries.items[(Word)set->reads.items[rank]];
        if (read->due <= until) {
            instant = MAX(instant, read->call);
            size += note_newcomers(set, rank, entry_membership(problem, read).listed, held, &instant);
            if (size != set->reads.items[rank] >> 32 || instant > read->due)
                return false;
        }
        set->instants.items[rank] = instant;
    }
    return true;
}

static bool place_elements(GrowingSet *set) {
    for (Word i = 0; i < set->elements.count; i++) {
        Element *element = &set->elements.items[i];
        size_t lacking = MIN(element->first_read, set->reads.count);
        if (lacking && !is_in_at_start(set->problem, i))
            element->joins = MAX(element->joins, set->instants.items[lacking - 1]);
        if (element->joins > element->due)
            return false;
    }
    return true;
}

static bool is_valid_until(GrowingSet *set, Time until, Word *held) {
    return bound_elements(set, until) && place_reads(set, until, held) && place_elements(set);
}

/* ---- Verdicts ---- */

static Time first_failure(GrowingSet *set, Time last, Word *held, SearchTurn *turn) {
    Time low = 0;
    for (; low < last; turn_spend(turn, set->work)) {
        Time middle = low + (last - low) / 2;
        if (is_valid_until(set, middle, held))
            low = middle + 1;
        else
            last = middle;
    }
    return last;
}

typedef struct {
    uint64_t place; /* an instant, and then a stage within it */
    Word origin;
} PlacedStep;

static int by_place(const void *a, const void *b) {
    const PlacedStep *first = a, *second = b;
    if (first->place != second->place)
        return first->place < second->place ? -1 : 1;
    return (first->origin > second->origin) - (first->origin < second->origin);
}

/* Within one instant: what finds an element absent; then each whole read, after the additions that are new in
 * it; then the other first additions; and then all that needs or leaves its element present. UINT64_MAX for a
 * crashed addition that is not needed. */
static uint64_t place_of(const GrowingSet *set, Word index, Membership membership) {
    const Entry *entry = &set->problem->entries.items[index];
    const Element *element = &set->elements.items[membership.element];
    bool is_needed = element->due != TIME_NEVER || element->first_read != NONE;
    if (!membership.is_in)
        return pair_key(entry->call, 0);
    if (element->adder == index && is_needed)
        return pair_key(element->joins, 2 * (Word)MIN(element->first_read, set->reads.count) + 1);
    return entry->kind == ENTRY_LIVE ? pair_key(MAX(entry->call, element->joins), NONE) : UINT64_MAX;
}

/* After a pass over all of the problem. False without memory. */
static bool write_path(const GrowingSet *set, Path *path) {
    const Problem *problem = set->problem;
    PlacedStep *steps = malloc((problem->entries.count + 1) * sizeof *steps);
    size_t count = 0;
    bool ok = steps && ARRAY_RESERVE(*path, problem->entries.count + 1) && path->items;
    for (Word rank = 0; ok && rank < set->reads.count; rank++)
        steps[count++] = (PlacedStep){pair_key(set->instants.items[rank], 2 * rank + 2),
                                      problem->entries.items[(Word)set->reads.items[rank]].origin};
    for (Word i = 0; ok && i < problem->entries.count; i++) {
        Membership membership = entry_membership(problem, &problem->entries.items[i]);
        uint64_t place = membership.listed ? UINT64_MAX : place_of(set, i, membership);
        if (place != UINT64_MAX)
            steps[count++] = (PlacedStep){place, problem->entries.items[i].origin};
    }
    if (ok)
        qsort(steps, count, sizeof(PlacedStep), by_place);
    for (size_t i = 0; i < count; i++)
        path->items[path->count++] = (PathStep){steps[i].origin, 0, STEP_DONE};
    free(steps);
    return ok;
}

static RungResult decide(GrowingSet *set, Word *held, SearchTurn *turn) {
    Time last = 0;
    for (size_t i = 0; i < set->problem->entries.count; i++)
        if (set->problem->entries.items[i].kind == ENTRY_LIVE)
            last = MAX(last, set->problem->entries.items[i].due);
    turn_spend(turn, set->work);
    if (!is_valid_until(set, last, held))
        return result_of_no_order(first_failure(set, last, held, turn));
    Path path = {0};
    if (!turn->wants_path || write_path(set, &path))
        return result_of_order(path);
    ARRAY_FREE(path);
    return result_without_proof(false);
}

static RungResult search(void *state, SearchTurn *turn) {
    (void)state;
    GrowingSet set = {.problem = turn->agenda->objects};
    Words held = {0};
    bool can_decide =
        !turn->agenda->has_program_order && rank_reads(&set) && ARRAY_RESIZE(held, set.problem->start.count);
    RungResult result = can_decide ? decide(&set, held.items, turn) : result_without_proof(false);
    ARRAY_FREE(held);
    ARRAY_FREE(set.reads);
    ARRAY_FREE(set.instants);
    ARRAY_FREE(set.elements);
    return result;
}

const RungMethods growing_set_rung = {.applies = applies, .state_size = 1, .search = search};
