/* All the tasks of one history, held at once. */
#ifndef EXPLAIN_TASK_LIST_H
#define EXPLAIN_TASK_LIST_H

#include "solve/task.h"

/* Start with a zeroed struct. */
typedef struct {
    Keys keys;                   /* as detected */
    ARRAY(Operation) operations; /* that the objects point to, unless the history is one object */
    ARRAY(Object) objects;
    size_t task_count; /* one for each object, or under a condition that does not split, one for all */
} TaskList;

/* LINSWEEP_BAD_INPUT if the history's keys are not as the rules have them. */
linsweep_status task_list_make(const Rules *rules, const History *history, TaskList *task_list);
void task_list_free(TaskList *task_list);

/* About how much memory making the list takes. */
static inline uint64_t task_list_bytes(const History *history) {
    return (uint64_t)history->operation_count * (sizeof(Operation) + 2 * sizeof(Word));
}

static inline Task task_at(const TaskList *task_list, size_t index) {
    size_t count = task_list->task_count == 1 ? task_list->objects.count : 1;
    return (Task){.objects = &task_list->objects.items[index], .object_count = (uint32_t)count};
}

#endif
