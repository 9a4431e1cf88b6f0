/* An order of such a sum is a choice, for each level, of the additions that lead to it from the level below.
 * Their amounts must make up the gap exactly, and their order among themselves changes nothing. Real time
 * holds if all that is taken is called by the level's cut: the first return of anything that is left.
 *
 * So the search has one node for each level, which tries the subsets of its candidates: the completed
 * additions that are left, and called in time. It prefers those that return first, and of twins it takes no
 * other, since swapping the two keeps every sum and the one that returns later can wait at least as long.
 * Crashed additions must make up what a subset leaves of the gap.
 *
 * A node that fails is remembered by its level and its candidates. Those fix how much of the sum came from
 * crashed additions, but not from which. There are therefore three passes:
 *
 *   1. Each remainder gets one choice of crashed additions, which are spent. A path is a real order. If there
 *      is none, and no remainder was refused for what had been spent, the problem is invalid.
 *   2. Otherwise a remainder need only be a sum that crashed additions can reach, as must all the remainders
 *      together. That allows every real order, so if there is still no path the problem is invalid.
 *   3. Otherwise there may well be an order, and the first pass is run again, now telling nodes apart by what
 *      they have spent. It is far slower to fail, and its failure proves nothing.
 *
 * A failure rests only on the reads up to the highest level that the search looked at, and on what returned
 * before their returns. So the last of those returns is one by which the object has gone wrong. */
#include "solve/rungs/sums/level_search.h"

#include "base/index.h"
#include "solve/rungs/sums/crashed_sums.h"

#include <string.h>

enum { WORK_PER_NODE = 24, WORK_PER_CRASHED_STEP = 3, BYTES_PER_FAILURE = 40 };

/* A node goes through its subsets once for each of these, so that it spends few crashed additions. */
typedef enum { WITH_NONE_CRASHED, WITH_ONE_CRASHED, WITH_ANY_CRASHED } NodeStage;

typedef enum { PASS_SPENDING, PASS_RELAXED, PASS_THOROUGH } Pass;

typedef struct {
    size_t first, count;   /* its candidates, in the search's stack of them */
    size_t spent;          /* crashed additions, before it */
    uint64_t crashed_sum;  /* of those */
    uint64_t spent_hash;   /* of those, in pass 3 */
    uint64_t remainder;    /* of the gap, after the candidates that are taken */
    uint64_t most_crashed; /* the largest remainder that crashed additions might make up */
    Time cut;
    NodeStage stage;
    bool has_subset;
} LevelNode;

struct LevelSearch {
    Levels levels;
    CrashedSums crashed;
    ARRAY(LevelNode) nodes; /* the path so far, by level */
    Words candidates;       /* indices of additions; each node's ascend */
    bool *is_taken;         /* by addition */

    Index failure_hashes;
    ARRAY(size_t) failure_offsets; /* by hash, in `failures` */
    Words failures;                /* each is a level, a count, and so many candidates */

    Word highest; /* level that has been looked at */
    Pass pass;
    bool lost_choices; /* pass 1 has refused a remainder that pass 2 would not */
    uint64_t work;     /* not yet counted in the turn */
};

/* ---- Failed nodes ---- */

static uint64_t hash_node(const LevelSearch *search, size_t level) {
    const LevelNode *node = &search->nodes.items[level];
    uint64_t hash = level + node->spent_hash;
    for (size_t i = 0; i < node->count; i++)
        hash = ((hash << 32 | hash >> 32) ^ search->candidates.items[node->first + i]) * 0x9e3779b97f4a7c15U;
    return hash;
}

static bool has_failed(const LevelSearch *search, size_t level) {
    const LevelNode *node = &search->nodes.items[level];
    uint32_t number = index_find(&search->failure_hashes, hash_node(search, level));
    if (number == INDEX_MISSING)
        return false;
    const Word *failure = search->failures.items + search->failure_offsets.items[number];
    return failure[0] == level && failure[1] == node->count &&
           !memcmp(failure + 2, search->candidates.items + node->first, node->count * sizeof(Word));
}

/* Of two with one hash, only the first is remembered. False without memory. */
static bool note_failure(LevelSearch *search, size_t level) {
    const LevelNode *node = &search->nodes.items[level];
    uint32_t number = index_add(&search->failure_hashes, hash_node(search, level));
    Word heading[] = {(Word)level, (Word)node->count};
    if (search->failure_hashes.failed || number < search->failure_offsets.count)
        return !search->failure_hashes.failed;
    return ARRAY_PUSH(search->failure_offsets, search->failures.count) &&
           words_append(&search->failures, heading, LENGTH(heading)) &&
           words_append(&search->failures, search->candidates.items + node->first, node->count);
}

/* ---- One node's subsets ---- */

static bool may_take(const LevelSearch *search, const LevelNode *node, const Term *addition) {
    Word twin = addition->twin;
    return addition->number <= node->remainder && addition->call <= node->cut &&
           (twin == NONE || search->is_taken[twin] || search->levels.additions.items[twin].call > node->cut);
}

/* Takes all that it may of the candidates from `from` on. Those before are settled, and `cut` allows for
 * them. False if it must leave an addition that returns before a read of the level is called. */
static bool take_greedily(LevelSearch *search, LevelNode *node, const Level *level, size_t from) {
    if (level->certain_call > node->cut)
        return false;
    for (size_t i = from; i < node->count; i++) {
        Word index = search->candidates.items[node->first + i];
        const Term *addition = &search->levels.additions.items[index];
        search->is_taken[index] = may_take(search, node, addition);
        if (search->is_taken[index])
            node->remainder -= addition->number;
        else if (addition->due < level->last_call)
            return false;
        else
            node->cut = MIN(node->cut, addition->due);
    }
    return true;
}

/* Gives back candidates, from the last, up to one that the gap might be filled without. Returns the place
 * after that, or 0 if there is none. */
static size_t give_back(LevelSearch *search, LevelNode *node, const Level *level) {
    const Word *candidates = search->candidates.items + node->first;
    const Term *additions = search->levels.additions.items;
    uint64_t available = node->stage == WITH_NONE_CRASHED ? 0 : node->most_crashed;
    for (size_t i = node->count; i-- > 0; available += additions[candidates[i]].number) {
        const Term *addition = &additions[candidates[i]];
        if (!search->is_taken[candidates[i]])
            continue;
        search->is_taken[candidates[i]] = false;
        node->remainder += addition->number;
        if (addition->due >= level->last_call && node->remainder <= available) {
            node->cut = MIN(node->cut, addition->due);
            return i + 1;
        }
    }
    node->cut = level->first_due;
    return 0;
}

/* Whether crashed additions make up the node's remainder. In pass 1 they are then spent. */
static bool fill_remainder(LevelSearch *search, const LevelNode *node, const Level *level) {
    CrashedSums *crashed = &search->crashed;
    if (node->stage == WITH_NONE_CRASHED || !node->remainder)
        return node->stage == WITH_NONE_CRASHED && !node->remainder;
    uint64_t crashed_sum = node->crashed_sum + node->remainder, steps = 1;
    if (!crashed_may_reach(crashed, node->remainder, node->cut) ||
        !crashed_may_reach(crashed, crashed_sum, node->cut))
        return false;
    if (crashed_sum > level->spare) {
        search->highest = MAX(search->highest, level->spare_level);
        return false;
    }
    if (search->pass == PASS_RELAXED)
        return true;
    bool any = node->stage == WITH_ANY_CRASHED;
    bool is_filled = crashed_spend(crashed, node->remainder, node->cut, any ? NONE : 1, &steps);
    search->work += WORK_PER_CRASHED_STEP * steps;
    search->lost_choices |= any && !is_filled;
    return is_filled;
}

/* ---- The path ---- */

/* Adds the node of the next level, unless it is known to fail. False without memory. */
static bool descend(LevelSearch *search) {
    size_t depth = search->nodes.count;
    const Level *level = &search->levels.levels.items[depth];
    LevelNode parent = depth ? search->nodes.items[depth - 1] : (LevelNode){0};
    Word called = depth ? level[-1].called : 0;
    Words *candidates = &search->candidates;
    LevelNode node = {.first = parent.first + parent.count,
                      .spent = search->crashed.spent.count,
                      .crashed_sum = parent.crashed_sum + parent.remainder,
                      .remainder = level->sum - (depth ? level[-1].sum : 0),
                      .cut = level->first_due};
    node.spent_hash = search->pass == PASS_THOROUGH ? search->crashed.spent_hash : 0;
    node.most_crashed = crashed_total(&search->crashed, level->first_due) - node.crashed_sum;
    if (!ARRAY_RESERVE(*candidates, node.first + parent.count + (level->called - called) + 1))
        return false;
    Word *own = candidates->items + node.first;
    for (size_t i = parent.first; i < node.first; i++)
        if (!search->is_taken[candidates->items[i]])
            own[node.count++] = candidates->items[i];
    for (; called < level->called; called++)
        own[node.count++] = search->levels.by_call.items[called];
    words_sort(own, node.count);
    search->highest = MAX(search->highest, (Word)depth);
    search->work += WORK_PER_NODE + 4 * node.count;
    search->nodes.items[depth] = node;
    search->nodes.count += !has_failed(search, depth);
    return true;
}

typedef enum { SUBSET_FITS, SUBSET_MISSES, SUBSETS_EXHAUSTED } SubsetResult;

/* Moves the last node on to its next subset. */
static SubsetResult next_subset(LevelSearch *search) {
    LevelNode *node = &search->nodes.items[search->nodes.count - 1];
    const Level *level = &search->levels.levels.items[search->nodes.count - 1];
    while (search->crashed.spent.count > node->spent)
        crashed_refund(&search->crashed);
    search->work += 2 + node->count / 2;
    size_t from = node->has_subset ? give_back(search, node, level) : 0;
    if (node->has_subset && !from) {
        if (node->stage == WITH_ANY_CRASHED || !node->most_crashed)
            return SUBSETS_EXHAUSTED;
        node->stage = search->pass == PASS_RELAXED ? WITH_ANY_CRASHED : node->stage + 1;
    }
    node->has_subset = true;
    return take_greedily(search, node, level, from) && fill_remainder(search, node, level) ? SUBSET_FITS
                                                                                           : SUBSET_MISSES;
}

/* Each level's additions in order of call, and then its reads. The additions that are left follow the last
 * level, where a witness puts them by itself. It takes the search apart. False without memory. */
static bool write_path(LevelSearch *search, Path *path) {
    const Levels *levels = &search->levels;
    ARRAY(uint64_t) steps = {0}; /* of one level: each call and origin */
    size_t most = 1 + levels->reads.count + levels->additions.count + levels->crashed.count;
    bool ok = ARRAY_RESERVE(steps, most) && ARRAY_RESERVE(*path, most) && steps.items && path->items;
    /* Backwards, since crashed additions are refunded from the last. */
    for (size_t depth = search->nodes.count; ok && depth-- > 0; steps.count = 0) {
        const LevelNode *node = &search->nodes.items[depth];
        const Level *level = &levels->levels.items[depth];
        for (Word i = level->reads_end; i-- > (depth ? level[-1].reads_end : 0);)
            path->items[path->count++] = (PathStep){levels->reads.items[i].origin, 0, STEP_DONE};
        while (search->crashed.spent.count > node->spent) {
            const Term *addition = crashed_refund(&search->crashed);
            steps.items[steps.count++] = pair_key(addition->call, addition->origin);
        }
        for (size_t i = node->first; i < node->first + node->count; i++) {
            Word index = search->candidates.items[i];
            const Term *addition = &levels->additions.items[index];
            if (search->is_taken[index])
                steps.items[steps.count++] = pair_key(addition->call, addition->origin);
            search->is_taken[index] = false;
        }
        sort_keys(steps.items, steps.count);
        for (size_t i = steps.count; i-- > 0;)
            path->items[path->count++] = (PathStep){(Word)steps.items[i], 0, STEP_DONE};
    }
    for (size_t i = 0; ok && i < path->count / 2; i++) {
        PathStep step = path->items[i];
        path->items[i] = path->items[path->count - 1 - i];
        path->items[path->count - 1 - i] = step;
    }
    ARRAY_FREE(steps);
    return ok;
}

static RungResult conclude_path(LevelSearch *search, const SearchTurn *turn) {
    Path path = {0};
    if (!turn->wants_path || write_path(search, &path))
        return result_of_order(path);
    ARRAY_FREE(path);
    return result_without_proof(false);
}

/* ---- Turns ---- */

LevelSearch *level_search_new(const Problem *problem) {
    LevelSearch *search = calloc(1, sizeof *search);
    if (!search)
        return NULL;
    search->is_taken = calloc(problem->entries.count + 1, sizeof *search->is_taken);
    if (search->is_taken && levels_fill(&search->levels, problem) &&
        crashed_sums_open(&search->crashed, &search->levels.crashed) &&
        ARRAY_RESERVE(search->nodes, search->levels.levels.count) &&
        (!search->levels.levels.count || descend(search)))
        return search;
    level_search_free(search);
    return NULL;
}

void level_search_free(LevelSearch *search) {
    if (!search)
        return;
    levels_free(&search->levels);
    crashed_sums_free(&search->crashed);
    ARRAY_FREE(search->nodes);
    ARRAY_FREE(search->candidates);
    free(search->is_taken);
    index_free(&search->failure_hashes);
    ARRAY_FREE(search->failure_offsets);
    ARRAY_FREE(search->failures);
    free(search);
}

static bool begin_next_pass(LevelSearch *search) {
    search->pass++;
    memset(search->is_taken, 0, search->levels.additions.count * sizeof *search->is_taken);
    search->nodes.count = 0;
    search->lost_choices = false;
    index_clear(&search->failure_hashes);
    search->failure_offsets.count = search->failures.count = 0;
    return descend(search);
}

/* What grows beyond the size of the problem. */
static uint64_t bytes_held(const LevelSearch *search) {
    return (search->candidates.capacity + search->failures.capacity) * sizeof(Word) +
           search->failure_offsets.capacity * BYTES_PER_FAILURE;
}

RungResult level_search_turn(LevelSearch *search, SearchTurn *turn) {
    const Level *levels = search->levels.levels.items;
    size_t level_count = search->levels.levels.count;
    if (!level_count)
        return conclude_path(search, turn);
    bool ok = true;
    for (uint64_t held = 0; ok && !turn->is_over; turn_spend(turn, search->work), search->work = 0) {
        SubsetResult result = next_subset(search);
        bool has_path = result == SUBSET_FITS && search->nodes.count == level_count;
        bool has_none = result == SUBSETS_EXHAUSTED && search->nodes.count == 1;
        if (has_path && search->pass != PASS_RELAXED)
            return conclude_path(search, turn);
        if (has_none && search->pass != PASS_THOROUGH && !search->lost_choices)
            return result_of_no_order(levels[search->highest].last_due);
        if (has_path || has_none)
            ok = search->pass != PASS_THOROUGH && begin_next_pass(search);
        else if (result == SUBSET_FITS)
            ok = descend(search);
        else if (result == SUBSETS_EXHAUSTED)
            ok = note_failure(search, --search->nodes.count);
        if (bytes_held(search) > held) {
            held = bytes_held(search);
            ok = ok && turn_hold(turn, held);
        }
    }
    return result_without_proof(ok);
}
