#include "pipeline/task_group.h"

#include <assert.h>

static uint32_t count_objects(const SplitBatch *split, const BatchTask *task) {
    return splits_by_object(split_batch_rules(split, task->history)->condition)
               ? 1
               : split->histories.items[task->history].object_count;
}

static const Split *objects_of(const SplitBatch *split, const BatchTask *task) {
    assert(split->histories.items[task->history].objects);
    return &split->histories.items[task->history].objects->split;
}

bool task_group_fill(TaskGroup *group, const SplitBatch *split) {
    size_t objects = 0, operations = 0;
    for (size_t i = 0; i < group->indices.count; i++) {
        assert(group->indices.items[i] < split->tasks.count);
        const BatchTask *task = &split->tasks.items[group->indices.items[i]];
        objects += count_objects(split, task);
        for (uint32_t object = task->object; object < task->object + count_objects(split, task); object++)
            operations += split_buffer_size(objects_of(split, task), object);
    }
    if (!ARRAY_RESIZE(group->tasks, group->indices.count) || !ARRAY_RESIZE(group->objects, objects) ||
        !ARRAY_RESIZE(group->operations, operations + 1))
        return false;
    Object *object = group->objects.items;
    Operation *buffer = group->operations.items;
    for (size_t i = 0; i < group->indices.count; i++) {
        const BatchTask *task = &split->tasks.items[group->indices.items[i]];
        uint32_t count = count_objects(split, task);
        group->tasks.items[i] =
            (Task){.objects = object, .object_count = count, .skips_columns = task->task.skips_columns};
        for (uint32_t index = task->object; index < task->object + count; index++) {
            *object++ =
                split_object(split_batch_rules(split, task->history), objects_of(split, task), index, buffer);
            buffer += split_buffer_size(objects_of(split, task), index);
        }
    }
    return true;
}

void task_group_free(TaskGroup *group) {
    ARRAY_FREE(group->indices);
    ARRAY_FREE(group->tasks);
    ARRAY_FREE(group->objects);
    ARRAY_FREE(group->operations);
}
