/* The operations of all of a task's objects, in order of call, each linked to its process's previous one. */
#ifndef SOLVE_CALLS_H
#define SOLVE_CALLS_H

#include "solve/task.h"

typedef struct {
    Time time;
    uint32_t object, operation;
    uint32_t previous; /* the index of the process's call before this one, or NONE */
} Call;

typedef ARRAY(Call) Calls;

/* Fills a zeroed list. False without memory. */
bool calls_list(Calls *calls, const Task *task);

static inline const Operation *operation_called(const Task *task, const Call *call) {
    return &task->objects[call->object].operations[call->operation];
}

#endif
