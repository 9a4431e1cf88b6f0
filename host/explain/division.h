/* A history's tasks, held all at once. */
#ifndef EXPLAIN_DIVISION_H
#define EXPLAIN_DIVISION_H

#include "solve/task.h"

/* A zeroed one is ready. */
typedef struct {
    Keys keys; /* as detected */
    ARRAY(Operation) room;
    ARRAY(Object) objects;
    size_t task_count;
} Division;

/* LINSWEEP_BAD_INPUT if the history's keys are not as the rules have them. */
linsweep_status divide(const Rules *rules, const History *history, Division *division);
void division_free(Division *division);

static inline Task division_task(const Division *division, size_t index) {
    size_t count = division->task_count == 1 ? division->objects.count : 1;
    return (Task){.objects = &division->objects.items[index], .object_count = (uint32_t)count};
}

#endif
