/* Without crashes a search of this queue has few choices. With them, most of its configurations differ only
 * in ways that nothing sees, or have made a choice that a dequeue will contradict much later.
 *
 * Unobserved. Items that no dequeue returns become one item, so their crashed enqueues are a class for each
 * producer. A crashed enqueue of an item that is returned expires with the last dequeue that returns it.
 *
 * Looking ahead. An item is claimed if completed dequeues return it as often as it is offered. Each of its
 * copies must then be enqueued, and leave within those dequeues' times. The step refuses
 *
 *   - a crashed dequeue of a claimed item;
 *   - an enqueue of a claimed item behind one that can leave only after it must have;
 *   - an enqueue of a claimed item before its producer has enqueued as many claimed items as must leave
 * first.
 *
 * An item that is returned more often than it is offered, or before it is, fails without a search. So does
 * what inspection.c finds. */
#include "models/concurrent_queue/lookahead.h"

#include "models/concurrent_queue/inspection.h"
#include "models/concurrent_queue/items.h"

#include <string.h>

typedef struct {
    Word offered, returned;
    Time first_offer;               /* the call of its first enqueue */
    Time first_call;                /* of the dequeues that return it */
    Time first_return, last_return; /* of the same */
    Word list;                      /* a pool offset: a list of it alone, or 0 */
} ItemSurvey;

static void survey_items(const Problem *problem, ItemSurvey *items) {
    for (size_t i = 0; i < problem->entries.count; i++) {
        const Entry *entry = &problem->entries.items[i];
        const Word *list = list_of(problem, entry->action);
        for (Word k = 1; k <= list[0]; k++) {
            ItemSurvey *item = &items[list[k]];
            if (entry->action.f == QUEUE_ENQUEUE) {
                item->first_offer = item->offered++ ? item->first_offer : entry->call;
            } else if (item->returned++) {
                item->first_return = MIN(item->first_return, entry->due);
                item->last_return = MAX(item->last_return, entry->due);
            } else {
                item->first_call = entry->call;
                item->first_return = item->last_return = entry->due;
            }
        }
    }
}

static Time first_impossible_return(const ItemSurvey *items, size_t count) {
    Time first = TIME_NEVER;
    for (const ItemSurvey *item = items; item < items + count; item++)
        if (item->returned && (!item->offered || item->first_return < item->first_offer))
            first = MIN(first, item->first_return);
        else if (item->returned > item->offered)
            first = MIN(first, item->last_return);
    return first;
}

static bool is_claimed(const ItemSurvey *item) { return item->returned && item->returned == item->offered; }

static void merge_unobserved(Problem *problem, const ItemSurvey *items) {
    Word unobserved = 0;
    for (size_t i = 0; i < problem->entries.count; i++) {
        Action action = problem->entries.items[i].action;
        Word *list = problem->pool.items + action.b;
        for (Word k = 1; enqueues(action) && k <= list[0]; k++)
            if (!items[list[k]].returned)
                list[k] = unobserved = unobserved ? unobserved : list[k];
    }
}

/* Enqueues of one item come to share their list, so that those of one producer are twins. */
static void share_lists(Problem *problem, ItemSurvey *items) {
    for (size_t i = 0; i < problem->entries.count; i++) {
        Entry *entry = &problem->entries.items[i];
        const Word *list = list_of(problem, entry->action);
        if (entry->action.f != QUEUE_ENQUEUE || list[0] != 1)
            continue;
        ItemSurvey *item = &items[list[1]];
        entry->action.b = item->list = item->list ? item->list : entry->action.b;
        if (entry->kind == ENTRY_CRASHED && is_claimed(item))
            entry->due = MAX(item->last_return, entry->call);
    }
}

/* How many of the sorted keys are less than one. */
static size_t count_below(const uint64_t *keys, size_t count, uint64_t key) {
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (keys[middle] < key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Fills in `preceded_by`. An item with several copies may have several producers, and goes without. */
static bool count_predecessors(const Problem *problem, const ItemSurvey *items) {
    QueueClaim *claims = claims_of(problem);
    ARRAY(uint64_t) leavers = {0}; /* each claimed copy's producer, and the time by which it leaves */
    Words copies = {0};            /* the same copies: each one's producer, and its item */
    bool ok = true;
    for (size_t i = 0; i < problem->entries.count; i++) {
        Action action = problem->entries.items[i].action;
        const Word *list = list_of(problem, action);
        for (Word k = 1; ok && action.f == QUEUE_ENQUEUE && k <= list[0]; k++)
            ok = !is_claimed(&items[list[k]]) ||
                 (ARRAY_PUSH(leavers, pair_key(action.a, claims[list[k]].leaves_by)) &&
                  words_append(&copies, (Word[]){action.a, list[k]}, 2));
    }
    sort_keys(leavers.items, leavers.count);
    for (size_t i = 0; ok && i < copies.count; i += 2) {
        Word producer = copies.items[i], item = copies.items[i + 1];
        size_t first = count_below(leavers.items, leavers.count, pair_key(producer, 0));
        size_t end = count_below(leavers.items, leavers.count, pair_key(producer, claims[item].leaves_from));
        claims[item].preceded_by = items[item].offered == 1 ? (Word)(end - first) : 0;
    }
    ARRAY_FREE(leavers);
    ARRAY_FREE(copies);
    return ok;
}

/* A search that has got as far as a time has used only the claims on items that were offered by then. */
static Time last_foreseen(const Problem *problem, Time reached) {
    Time last = reached;
    for (size_t i = 0; i < problem->entries.count && problem->entries.items[i].call <= reached; i++) {
        Action action = problem->entries.items[i].action;
        const Word *list = list_of(problem, action);
        for (Word k = 1; enqueues(action) && k <= list[0]; k++)
            if (claims_of(problem)[list[k]].leaves_by != NONE)
                last = MAX(last, claims_of(problem)[list[k]].leaves_by);
    }
    return last;
}

/* A crashed enqueue of which nothing is claimed is of use only to a size. The entries of one bulk enqueue
 * stand for its items in order. */
static bool is_unlikely(const Problem *problem, const Entry *entry) {
    if (entry->kind == ENTRY_LIVE || !enqueues(entry->action))
        return false;
    const Word *list = list_of(problem, entry->action);
    const Entry *end = problem->entries.items + problem->entries.count, *later = entry;
    for (Word k = list[0]; k > 0 && later < end && later->origin == entry->origin; k--, later++)
        if (claims_of(problem)[list[k]].leaves_by != NONE)
            return false;
    return entry->kind == ENTRY_CRASHED;
}

static void put_claims(Encoder *encoder, const ItemSurvey *items, size_t count) {
    Problem *problem = encoder->problem;
    Word offset = (Word)problem->pool.count;
    QueueClaim *claims = (QueueClaim *)encoder_put_many(encoder, count * WORDS_IN(QueueClaim), 0);
    if (!claims)
        return;
    for (size_t i = 0; i < count; i++)
        claims[i] = is_claimed(&items[i]) ? (QueueClaim){items[i].first_call, items[i].last_return, 0}
                                          : (QueueClaim){0, NONE, 0};
    problem->pool.items[QUEUE_CLAIMS] = offset;
    problem->last_foreseen = last_foreseen;
    problem->is_unlikely = is_unlikely;
    encoder->no_memory |= !count_predecessors(problem, items);
}

static bool has_crashes(const Problem *problem) {
    for (size_t i = 0; i < problem->entries.count; i++)
        if (problem->entries.items[i].kind != ENTRY_LIVE)
            return true;
    return false;
}

/* Whether many operations are called in a row before any of them returns. */
static bool is_crowded(const Problem *problem) {
    enum { CROWD = 8 };
    const Entry *entries = problem->entries.items;
    for (size_t i = CROWD; i < problem->entries.count; i++) {
        size_t open = 0;
        while (open < CROWD && entries[i - 1 - open].due > entries[i].call)
            open++;
        if (open == CROWD)
            return true;
    }
    return false;
}

static void look_ahead(Encoder *encoder, const ItemSurvey *items, size_t count) {
    Problem *problem = encoder->problem;
    Time reached = TIME_NEVER;
    put_claims(encoder, items, count);
    encoder->no_memory |= encoder_works(encoder) && !find_contradiction(problem, &reached);
    problem->impossible = MIN(first_impossible_return(items, count),
                              reached == TIME_NEVER ? reached : last_foreseen(problem, reached));
}

/* Unless operations are atomic, a crashed bulk enqueue may stop after any item. It is then so many crashed
 * operations that each enqueue its next item, and need no slot. A word of the state counts them, unless the
 * items are all alike. Returns how many such words there are. */
static Word split_crashed_enqueues(Encoder *encoder) {
    Problem *problem = encoder->problem;
    Problem whole = {0};
    Word counters = 0;
    bool ok = problem_copy(&whole, problem);
    problem->entries.count = 0;
    for (size_t i = 0; ok && i < whole.entries.count; i++) {
        Entry entry = whole.entries.items[i];
        const Word *list = list_of(&whole, entry.action);
        bool splits = entry.kind == ENTRY_OPTIONAL && entry.action.f == QUEUE_ENQUEUE;
        if (splits && !memcmp(list + 1, list + 2, (list[0] - 1) * sizeof *list)) {
            entry.action.b = encoder_put(encoder, 1);
            encoder_put(encoder, list[1]);
        } else if (splits) {
            entry.action.f = QUEUE_ENQUEUE_NEXT;
            entry.action.b = encoder_put(encoder, counters++) + 1;
            ok = words_append(&problem->pool, list, 1 + list[0]);
        }
        entry.kind = splits ? ENTRY_CRASHED : entry.kind;
        entry.action.traits = splits ? 0 : entry.action.traits;
        for (Word k = 0; ok && k < (splits ? list[0] : 1); k++)
            ok = ARRAY_PUSH(problem->entries, entry);
    }
    problem_free(&whole);
    encoder->no_memory |= !ok;
    return counters;
}

/* Looking ahead makes the failing event later, so a history with no crashes and few clients goes without it.
 */
size_t foresee_dequeues(Encoder *encoder) {
    Problem *problem = encoder->problem;
    if (encoder->fidelity == FIDELITY_LITERAL || (!has_crashes(problem) && !is_crowded(problem)))
        return 0;
    size_t count = encoder->ids.keys.count + 1;
    bool prunes = encoder->fidelity == FIDELITY_PRUNED;
    ItemSurvey *items = calloc(count, sizeof *items);
    encoder->no_memory |= !items;
    if (items)
        survey_items(problem, items);
    if (items && prunes)
        merge_unobserved(problem, items);
    if (items && encoder->may_look_ahead)
        look_ahead(encoder, items, count);
    Word counters =
        encoder_works(encoder) && prunes && !problem->atomic ? split_crashed_enqueues(encoder) : 0;
    if (encoder_works(encoder) && prunes)
        share_lists(problem, items);
    free(items);
    return (size_t)problem->pool.items[QUEUE_PRODUCERS] + counters;
}
