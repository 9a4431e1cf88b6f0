#include "solve/rungs/sums/levels.h"

#include "base/index.h"

bool has_one_sign(const Problem *problem) {
    bool rises = false, falls = false;
    for (size_t i = 0; i < problem->entries.count; i++) {
        const Entry *entry = &problem->entries.items[i];
        rises |= !entry_only_reads(entry) && sum_operand(entry) > 0;
        falls |= !entry_only_reads(entry) && sum_operand(entry) < 0;
    }
    return !rises || !falls;
}

static int by_number(const void *a, const void *b) {
    const Term *first = a, *second = b;
    if (first->number != second->number)
        return first->number < second->number ? -1 : 1;
    return (first->call > second->call) - (first->call < second->call);
}

void terms_sort_by_number(Terms *terms) {
    if (terms->count)
        qsort(terms->items, terms->count, sizeof(Term), by_number);
}

static bool list_terms(Levels *levels, const Problem *problem, Terms *completed) {
    bool ok = true;
    for (size_t i = 0; ok && i < problem->entries.count; i++) {
        const Entry *entry = &problem->entries.items[i];
        bool reads = entry_only_reads(entry);
        Term term = {(uint64_t)llabs(sum_operand(entry) - (reads ? sum_at_start(problem) : 0)), entry->call,
                     entry_completion(entry), entry->origin, NONE};
        Terms *list = reads ? &levels->reads : entry->kind == ENTRY_LIVE ? completed : &levels->crashed;
        ok = (!reads && !term.number) || ARRAY_PUSH(*list, term);
    }
    terms_sort_by_number(&levels->reads);
    return ok;
}

/* `completed` is in order of call. */
static bool order_additions(Levels *levels, const Terms *completed) {
    size_t count = completed->count;
    uint64_t *by_return = malloc((count + 1) * sizeof *by_return);
    Index amounts = {0};
    Words latest = {0}; /* by amount */
    bool ok = by_return && ARRAY_RESIZE(levels->additions, count) && ARRAY_RESIZE(levels->by_call, count) &&
              words_fill(&latest, count, NONE);
    for (Word i = 0; ok && i < count; i++)
        by_return[i] = pair_key(completed->items[i].due, i);
    if (ok)
        sort_keys(by_return, count);
    for (Word i = 0; ok && i < count; i++) {
        Term *addition = &levels->additions.items[i];
        *addition = completed->items[(Word)by_return[i]];
        levels->by_call.items[(Word)by_return[i]] = i;
        Word *twin = &latest.items[index_add(&amounts, addition->number)];
        addition->twin = *twin;
        *twin = i;
        ok = !amounts.failed;
    }
    free(by_return);
    index_free(&amounts);
    ARRAY_FREE(latest);
    return ok;
}

/* Each level gets what it and the lower ones show. */
static bool group_reads(Levels *levels) {
    const Term *reads = levels->reads.items, *additions = levels->additions.items;
    Level level = {.first_due = TIME_NEVER};
    uint64_t certain = 0; /* the amounts that have returned by the level's last call */
    for (Word i = 0, returned = 0; i < levels->reads.count; i++) {
        level.last_call = MAX(level.last_call, reads[i].call);
        level.last_due = MAX(level.last_due, reads[i].due);
        level.first_due = MIN(level.first_due, reads[i].due);
        if (i + 1 < levels->reads.count && reads[i + 1].number == reads[i].number)
            continue;
        for (; returned < levels->additions.count && additions[returned].due < level.last_call; returned++) {
            certain += additions[returned].number;
            level.certain_call = MAX(level.certain_call, additions[returned].call);
        }
        level.sum = reads[i].number;
        level.reads_end = i + 1;
        level.spare = level.sum - MIN(certain, level.sum);
        level.spare_level = (Word)levels->levels.count;
        if (!ARRAY_PUSH(levels->levels, level))
            return false;
        level.first_due = TIME_NEVER;
    }
    return true;
}

/* And then what the higher ones do. The crashed additions' part of the sum never shrinks. */
static void look_ahead(Levels *levels) {
    Word called = (Word)levels->by_call.count;
    for (size_t i = levels->levels.count; i-- > 0;) {
        Level *level = &levels->levels.items[i];
        if (i + 1 < levels->levels.count) {
            level->first_due = MIN(level->first_due, level[1].first_due);
            level->spare_level = level[1].spare < level->spare ? level[1].spare_level : level->spare_level;
            level->spare = MIN(level->spare, level[1].spare);
        }
        while (called && levels->additions.items[levels->by_call.items[called - 1]].call > level->first_due)
            called--;
        level->called = called;
    }
}

bool levels_fill(Levels *levels, const Problem *problem) {
    Terms completed = {0};
    bool ok =
        list_terms(levels, problem, &completed) && order_additions(levels, &completed) && group_reads(levels);
    if (ok)
        look_ahead(levels);
    ARRAY_FREE(completed);
    return ok;
}

void levels_free(Levels *levels) {
    ARRAY_FREE(levels->reads);
    ARRAY_FREE(levels->additions);
    ARRAY_FREE(levels->crashed);
    ARRAY_FREE(levels->by_call);
    ARRAY_FREE(levels->levels);
}
