#include "explain/excerpt_task.h"

#include <string.h>

enum { STRETCH = 3 }; /* leaves a free time on either side of each event */
enum { ENTRIES_IN_A_BATCH = 1 << 14 };

static bool add(ExcerptTask *converted, Operation operation, Word entry) {
    return ARRAY_PUSH(converted->operations, operation) && ARRAY_PUSH(converted->entries, entry);
}

static Time stretched(Time time) { return time == TIME_NEVER ? time : STRETCH * time + 1; }

/* Adds a filler for the busy period whose first entry is at `first`, if there is a gap in it. */
static bool fill_period(Rechecker *rechecker, const Excerpt *excerpt, size_t first, ExcerptTask *converted) {
    const ExcerptEntry *entries = excerpt->items;
    Time open_until = entries[first].operation.call, last_gap = TIME_NEVER;
    for (size_t i = first; i < excerpt->count && entries[i].begin == entries[first].begin; i++) {
        if (entries[i].operation.call > open_until)
            last_gap = entries[i].operation.call;
        open_until = is_crashed(&entries[i]) ? TIME_NEVER : MAX(open_until, entries[i].operation.completion);
    }
    if (last_gap == TIME_NEVER)
        return true;
    Value busy = value_of_text(rechecker->values, KIND_KEYWORD, "busy", strlen("busy"));
    Operation filler = {.call = stretched(entries[first].operation.call) - 1,
                        .completion = stretched(last_gap) + 1,
                        .outcome = OUTCOME_FAIL,
                        .process = busy,
                        .f = busy,
                        .key = entries[first].operation.key,
                        .producer = VALUE_ABSENT};
    return busy != VALUE_ABSENT && add(converted, filler, NONE);
}

static bool add_periods(Rechecker *rechecker, const Excerpt *excerpt, ExcerptTask *converted) {
    bool ok = rechecker->history->duration < TIME_NEVER / STRETCH;
    for (size_t i = 0; ok && i < excerpt->count; i++) {
        const ExcerptEntry *entry = &excerpt->items[i];
        Operation operation = entry->operation;
        operation.call = stretched(operation.call);
        operation.completion = stretched(operation.completion);
        ok = ((i && entry[-1].begin == entry->begin) || fill_period(rechecker, excerpt, i, converted)) &&
             add(converted, operation, (Word)i);
    }
    return ok;
}

static bool add_after_start(const Rechecker *rechecker, const Excerpt *excerpt, ExcerptTask *converted) {
    enum { START_EVENTS = 2 };
    Value f = rechecker->rules.start;
    bool ok = add(converted,
                  (Operation){0, 1, OUTCOME_OK, f, f, rechecker->start, VALUE_NIL, rechecker->objects->key,
                              VALUE_ABSENT},
                  NONE);
    for (size_t i = 0; ok && i < excerpt->count; i++) {
        Operation operation = excerpt->items[i].operation;
        operation.call += START_EVENTS;
        operation.completion += operation.completion == TIME_NEVER ? 0 : START_EVENTS;
        ok = add(converted, operation, (Word)i);
    }
    return ok;
}

static int by_id(const void *a, const void *b, void *entries) {
    OperationId first = ((const ExcerptEntry *)entries)[*(const Word *)a].id,
                second = ((const ExcerptEntry *)entries)[*(const Word *)b].id;
    uint64_t left = pair_key(first.object, first.operation),
             right = pair_key(second.object, second.operation);
    return (left > right) - (left < right);
}

static bool add_by_object(const Rechecker *rechecker, const Excerpt *excerpt, ExcerptTask *converted) {
    if (!ARRAY_RESIZE(converted->operations, excerpt->count) ||
        !ARRAY_RESIZE(converted->entries, excerpt->count))
        return false;
    for (size_t i = 0; i < excerpt->count; i++)
        converted->entries.items[i] = (Word)i;
    if (rechecker->object_count > 1 && excerpt->count)
        qsort_r(converted->entries.items, excerpt->count, sizeof(Word), by_id, excerpt->items);
    for (size_t i = 0; i < excerpt->count; i++)
        converted->operations.items[i] = excerpt->items[converted->entries.items[i]].operation;
    return true;
}

bool excerpt_task_make(Rechecker *rechecker, const Excerpt *excerpt, ExcerptTask *converted) {
    converted->operations.count = converted->entries.count = converted->objects.count = 0;
    if (!rechecker_afford(rechecker, excerpt->count * (sizeof(Operation) + sizeof(Word))))
        return false;
    bool ok = rechecker->start != VALUE_NIL ? add_after_start(rechecker, excerpt, converted)
              : rechecker->rules.condition == CONDITION_QUIESCENT
                  ? add_periods(rechecker, excerpt, converted)
                  : add_by_object(rechecker, excerpt, converted);
    uint32_t current = NONE;
    for (size_t i = 0; ok && i < converted->operations.count; i++) {
        uint32_t object =
            rechecker->object_count > 1 ? excerpt->items[converted->entries.items[i]].id.object : 0;
        const Object *whole = &rechecker->objects[object];
        if (object == current)
            converted->objects.items[converted->objects.count - 1].count++;
        else
            ok = ARRAY_PUSH(converted->objects,
                            (Object){&converted->operations.items[i], 1, whole->key, whole->inputs_copied});
        current = object;
    }
    return rechecker_require(rechecker, ok);
}

void excerpt_task_free(ExcerptTask *converted) {
    ARRAY_FREE(converted->operations);
    ARRAY_FREE(converted->entries);
    ARRAY_FREE(converted->objects);
}

size_t batch_size_for(size_t entries) {
    return MIN(1 + ENTRIES_IN_A_BATCH / (entries + 1), (size_t)LARGEST_BATCH);
}

void solve_excerpts(Rechecker *rechecker, const Excerpt *excerpts, size_t count, double fraction,
                    linsweep_verdict *verdicts) {
    ExcerptTask converted[LARGEST_BATCH] = {0};
    Task tasks[LARGEST_BATCH] = {0};
    assert(count <= LARGEST_BATCH);
    size_t task_count = 0;
    for (size_t i = 0; i < count; i++)
        if (excerpts[i].count && excerpt_task_make(rechecker, &excerpts[i], &converted[i]))
            tasks[task_count++] = as_task(&converted[i]);
    if (task_count)
        rechecker_solve(rechecker, tasks, task_count, fraction, false);
    for (size_t i = 0, next = 0; i < count; i++) {
        if (rechecker->status != LINSWEEP_OK)
            verdicts[i] = LINSWEEP_UNKNOWN;
        else
            verdicts[i] = excerpts[i].count ? tasks[next++].decision.verdict : LINSWEEP_VALID;
        task_free(&tasks[i]);
        excerpt_task_free(&converted[i]);
    }
}

linsweep_verdict solve_excerpt(Rechecker *rechecker, const Excerpt *excerpt, double fraction) {
    linsweep_verdict verdict;
    solve_excerpts(rechecker, excerpt, 1, fraction, &verdict);
    return verdict;
}
