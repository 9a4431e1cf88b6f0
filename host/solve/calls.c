#include "solve/calls.h"

static int by_time(const void *a, const void *b) {
    Time first = ((const Call *)a)->time, second = ((const Call *)b)->time;
    return (first > second) - (first < second);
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
    if (task->object_count > 1 && calls->count)
        qsort(calls->items, calls->count, sizeof(Call), by_time);
    return link_processes(calls, task);
}
