/* Objects with their operations widened, so that real time says only what a weaker condition asks. */
#ifndef SOLVE_RETIME_H
#define SOLVE_RETIME_H

#include "models/objects.h"

#include <assert.h>

/* Start with it zeroed. It can be filled many times, and reuses its memory. */
typedef struct {
    Object object; /* with the new times */
    ARRAY(Operation) operations;
    Words real_times; /* by widened time; operations `first` up to `end` have 2 * first up to 2 * end */
} Retimed;

/* Divides the object into busy periods, and moves every call in a period before every completion in it. Under
 * quiescent consistency a period ends when nothing is open. Under sequential consistency and serializability
 * the whole object is one period. Under any other condition the times stay as they are. False without
 * memory. */
bool retime(Retimed *retimed, const Object *object, Condition condition);
void retimed_free(Retimed *retimed);

/* For a widened completion, the real time of that same completion. For a call, that of the last :ok or :fail
 * in its busy period. */
static inline Time real_time(const Retimed *retimed, Time time) {
    assert(time == TIME_NEVER || time < retimed->real_times.count);
    return time == TIME_NEVER ? time : retimed->real_times.items[time];
}

#endif
