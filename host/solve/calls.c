#include "solve/calls.h"

enum { MOST_TIMES_PER_CALL = 4 }; /* in a sparser task, such as an excerpt, comparing is cheaper */

static int by_time(const void *a, const void *b) {
    Time first = ((const Call *)a)->time, second = ((const Call *)b)->time;
    return (first > second) - (first < second);
}

/* A whole history has a call at about every other time, so each is put at its time and the gaps are
 * closed. */
static bool sort_by_time(Calls *calls) {
    size_t span = 0;
    for (size_t i = 0; i < calls->count; i++)
        span = MAX(span, (size_t)calls->items[i].time + 1);
    if (span > MOST_TIMES_PER_CALL * calls->count) {
        qsort(calls->items, calls->count, sizeof(Call), by_time);
        return true;
    }
    Call *at = calloc(span + 1, sizeof *at);
    if (!at)
        return false;
    for (size_t i = 0; i < calls->count; i++)
        at[calls->items[i].time] = calls->items[i];
    for (size_t time = 0, next = 0; time < span; time++)
        if (at[time].previous == NONE) /* which no gap has */
            calls->items[next++] = at[time];
    free(at);
    return true;
}

static bool link_processes(Calls *calls, const Task *task) {
    Index processes = {0};
    Words latest = {0}; /* by process */
    bool ok = true;
    for (uint32_t i = 0; ok && i < calls->count; i++) {
        Word process = index_add(&processes, operation_called(task, &calls->items[i])->process);
        ok = !processes.failed && (process < latest.count || ARRAY_PUSH(latest, NONE));
        if (ok) {
            calls->items[i].previous = latest.items[process];
            latest.items[process] = i;
        }
    }
    index_free(&processes);
    ARRAY_FREE(latest);
    return ok;
}

bool calls_list(Calls *calls, const Task *task) {
    for (uint32_t index = 0; index < task->object_count; index++) {
        const Object *object = &task->objects[index];
        if (!ARRAY_RESERVE(*calls, calls->count + object->count))
            return false;
        for (uint32_t i = 0; i < object->count; i++)
            calls->items[calls->count++] = (Call){object->operations[i].call, index, i, NONE};
    }
    return (task->object_count == 1 || sort_by_time(calls)) && link_processes(calls, task);
}
