#include "explain/task_list.h"

linsweep_status task_list_make(const Rules *rules, const History *history, TaskList *task_list) {
    Split split = {0};
    Fault fault = {0};
    linsweep_status status = split_history(rules, history, &split, &fault);
    size_t needed = split.keys == KEYS_NONE ? 1 : (size_t)history->operation_count + 1;
    if (status == LINSWEEP_OK && !(ARRAY_RESERVE(task_list->operations, needed) &&
                                   ARRAY_RESIZE(task_list->objects, split.object_count)))
        status = LINSWEEP_NO_MEMORY;
    if (status == LINSWEEP_OK) {
        Operation *next = task_list->operations.items;
        for (uint32_t i = 0; i < split.object_count; next += split_buffer_size(&split, i++))
            task_list->objects.items[i] = split_object(rules, &split, i, next);
        task_list->keys = split.keys;
        task_list->task_count =
            splits_by_object(rules->condition) ? split.object_count : split.object_count > 0;
    }
    text_free(&fault.message);
    split_free(&split);
    return status;
}

void task_list_free(TaskList *task_list) {
    ARRAY_FREE(task_list->operations);
    ARRAY_FREE(task_list->objects);
}
