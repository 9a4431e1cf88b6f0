/* Objects with their operations widened, so that real time says only what a weaker condition asks. */
#ifndef SOLVE_RETIME_H
#define SOLVE_RETIME_H

#include "models/objects.h"

#include <assert.h>

/* Start with it zeroed. It can be filled many times, and reuses its memory. */
typedef struct {
    Object object; /* with the new times */
    ARRAY(Operation) operations;
    Words ends; /* by operation: the real time of the last :ok or :fail in its busy period */
} Retimed;

/* Divides the object into busy periods, and moves every call in a period before every completion in it. Under
 * quiescent consistency a period ends when nothing is open. Under sequential consistency and serializability
 * the whole object is one period. Under any other condition the times stay as they are. False without
 * memory. */
bool retime(Retimed *retimed, const Object *object, Condition condition);
void retimed_free(Retimed *retimed);

/* The real time at which the busy period of a widened time ends. The period of operations `first` up to `end`
 * has the widened times from 2 * first up to 2 * end. */
static inline Time real_time(const Retimed *retimed, Time time) {
    assert(time == TIME_NEVER || time / 2 < retimed->ends.count);
    return time == TIME_NEVER ? time : retimed->ends.items[time / 2];
}

#endif
