#include "explain/staging.h"

#include <string.h>

enum { STRETCH = 3 }; /* leaves a free time on either side of each event */
enum { PARTS_IN_A_BATCH = 1 << 14 };

static bool add(Staging *staging, Operation operation, Word part) {
    return ARRAY_PUSH(staging->operations, operation) && ARRAY_PUSH(staging->parts, part);
}

static Time stretched(Time time) { return time == TIME_NEVER ? time : STRETCH * time + 1; }

/* Adds a bridge for the busy period whose first part is at `first`, if there is a gap in it. */
static bool bridge_period(Inquiry *inquiry, const Excerpt *excerpt, size_t first, Staging *staging) {
    const Part *parts = excerpt->items;
    Time open_until = parts[first].operation.call, last_gap = TIME_NEVER;
    for (size_t i = first; i < excerpt->count && parts[i].begin == parts[first].begin; i++) {
        if (parts[i].operation.call > open_until)
            last_gap = parts[i].operation.call;
        open_until = is_crashed(&parts[i]) ? TIME_NEVER : MAX(open_until, parts[i].operation.completion);
    }
    if (last_gap == TIME_NEVER)
        return true;
    Value busy = value_of_text(inquiry->values, KIND_KEYWORD, "busy", strlen("busy"));
    Operation bridge = {.call = stretched(parts[first].operation.call) - 1,
                        .completion = stretched(last_gap) + 1,
                        .outcome = OUTCOME_FAIL,
                        .process = busy,
                        .f = busy,
                        .key = parts[first].operation.key,
                        .producer = VALUE_ABSENT};
    return busy != VALUE_ABSENT && add(staging, bridge, NONE);
}

static bool add_periods(Inquiry *inquiry, const Excerpt *excerpt, Staging *staging) {
    bool room = inquiry->history->duration < TIME_NEVER / STRETCH;
    for (size_t i = 0; room && i < excerpt->count; i++) {
        const Part *part = &excerpt->items[i];
        Operation operation = part->operation;
        operation.call = stretched(operation.call);
        operation.completion = stretched(operation.completion);
        room = ((i && part[-1].begin == part->begin) || bridge_period(inquiry, excerpt, i, staging)) &&
               add(staging, operation, (Word)i);
    }
    return room;
}

static int by_place(const void *a, const void *b, void *parts) {
    Locus first = ((const Part *)parts)[*(const Word *)a].place,
          second = ((const Part *)parts)[*(const Word *)b].place;
    uint64_t left = pair_key(first.object, first.operation),
             right = pair_key(second.object, second.operation);
    return (left > right) - (left < right);
}

static bool add_by_object(const Inquiry *inquiry, const Excerpt *excerpt, Staging *staging) {
    if (!ARRAY_RESIZE(staging->operations, excerpt->count) || !ARRAY_RESIZE(staging->parts, excerpt->count))
        return false;
    for (size_t i = 0; i < excerpt->count; i++)
        staging->parts.items[i] = (Word)i;
    if (inquiry->object_count > 1 && excerpt->count)
        qsort_r(staging->parts.items, excerpt->count, sizeof(Word), by_place, excerpt->items);
    for (size_t i = 0; i < excerpt->count; i++)
        staging->operations.items[i] = excerpt->items[staging->parts.items[i]].operation;
    return true;
}

bool stage(Inquiry *inquiry, const Excerpt *excerpt, Staging *staging) {
    staging->operations.count = staging->parts.count = staging->objects.count = 0;
    bool room = inquiry->rules.condition == CONDITION_QUIESCENT ? add_periods(inquiry, excerpt, staging)
                                                                : add_by_object(inquiry, excerpt, staging);
    uint32_t current = NONE;
    for (size_t i = 0; room && i < staging->operations.count; i++) {
        uint32_t object =
            inquiry->object_count > 1 ? excerpt->items[staging->parts.items[i]].place.object : 0;
        const Object *whole = &inquiry->objects[object];
        if (object == current)
            staging->objects.items[staging->objects.count - 1].count++;
        else
            room = ARRAY_PUSH(staging->objects,
                              (Object){&staging->operations.items[i], 1, whole->key, whole->inputs_copied});
        current = object;
    }
    return inquiry_got(inquiry, room);
}

void staging_free(Staging *staging) {
    ARRAY_FREE(staging->operations);
    ARRAY_FREE(staging->parts);
    ARRAY_FREE(staging->objects);
}

size_t batch_size_for(size_t parts) { return MIN(1 + PARTS_IN_A_BATCH / (parts + 1), (size_t)LARGEST_BATCH); }

void solve_excerpts(Inquiry *inquiry, const Excerpt *excerpts, size_t count, double share,
                    linsweep_verdict *verdicts) {
    Staging stagings[LARGEST_BATCH] = {0};
    Task tasks[LARGEST_BATCH] = {0};
    size_t staged = 0;
    for (size_t i = 0; i < count; i++)
        if (excerpts[i].count && stage(inquiry, &excerpts[i], &stagings[i]))
            tasks[staged++] = staged_task(&stagings[i]);
    if (staged)
        inquiry_rule(inquiry, tasks, staged, share, false);
    for (size_t i = 0, next = 0; i < count; i++) {
        if (inquiry->status != LINSWEEP_OK)
            verdicts[i] = LINSWEEP_UNKNOWN;
        else
            verdicts[i] = excerpts[i].count ? tasks[next++].decision.verdict : LINSWEEP_VALID;
        task_free(&tasks[i]);
        staging_free(&stagings[i]);
    }
}

linsweep_verdict solve_excerpt(Inquiry *inquiry, const Excerpt *excerpt, double share) {
    linsweep_verdict verdict;
    solve_excerpts(inquiry, excerpt, 1, share, &verdict);
    return verdict;
}
