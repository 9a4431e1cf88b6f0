#include "solve/separate.h"

#include "solve/calls.h"

/* Leaves a free time just before each event. */
static Time spread(Time time) { return time == TIME_NEVER ? time : 2 * time + 1; }

/* A crashed operation need not take effect before the next one, so it may stay open. */
static bool overlaps_previous(const Task *task, const Calls *calls, const Call *call) {
    if (call->previous == NONE)
        return false;
    const Operation *previous = operation_called(task, &calls->items[call->previous]);
    return previous->outcome != OUTCOME_INFO && previous->completion > call->time;
}

static bool copy_spread(Separated *separated, const Task *task, size_t operation_count) {
    if (!ARRAY_RESIZE(separated->operations, operation_count) ||
        !ARRAY_RESIZE(separated->objects, task->object_count))
        return false;
    Operation *copy = separated->operations.items;
    for (uint32_t index = 0; index < task->object_count; index++) {
        const Object *object = &task->objects[index];
        separated->objects.items[index] = *object;
        separated->objects.items[index].operations = copy;
        for (uint32_t i = 0; i < object->count; i++, copy++) {
            *copy = object->operations[i];
            copy->call = spread(copy->call);
            copy->completion = spread(copy->completion);
        }
    }
    return true;
}

bool separate(Separated *separated, const Task *task) {
    Calls calls = {0};
    bool ok = calls_list(&calls, task);
    for (size_t i = 0; ok && i < calls.count; i++) {
        const Call *call = &calls.items[i];
        if (!overlaps_previous(task, &calls, call))
            continue;
        ok = separated->objects.count || copy_spread(separated, task, calls.count);
        if (ok) {
            const Call *previous = &calls.items[call->previous];
            ptrdiff_t first =
                separated->objects.items[previous->object].operations - separated->operations.items;
            separated->operations.items[first + previous->operation].completion = spread(call->time) - 1;
        }
    }
    ARRAY_FREE(calls);
    return ok;
}

void separated_free(Separated *separated) {
    ARRAY_FREE(separated->objects);
    ARRAY_FREE(separated->operations);
}
