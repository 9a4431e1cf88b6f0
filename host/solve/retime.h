/* Objects with their operations widened, so that real time says only what a weaker condition asks. */
#ifndef SOLVE_RETIME_H
#define SOLVE_RETIME_H

#include "models/objects.h"

/* A zeroed one can be filled, and filled again. */
typedef struct {
    Object object;
    ARRAY(Operation) operations;
    Words ends; /* by operation: the real time of the last :ok or :fail in its busy period */
} Retimed;

/* Within a busy period every call comes before every completion. Under quiescent consistency a period ends
 * when nothing is open, and under the two weaker conditions never. Others keep their times. False without
 * memory. */
bool retime(Retimed *retimed, const Object *object, Condition condition);
void retimed_free(Retimed *retimed);

/* The real time by which all has happened that had by this widened one. */
static inline Time real_time(const Retimed *retimed, Time time) {
    return time == TIME_NEVER ? time : retimed->ends.items[time / 2];
}

#endif
