/* --trace: a thorough check of a user's model, which also lists its steps. The plain search takes every
 * operation in every state that it can meet, and so relies on none of the model's declarations. */
#ifndef SOLVE_TRACE_H
#define SOLVE_TRACE_H

#include "solve/stepper.h"

/* The latest steps of one task. */
struct Trace {
    Text lines;
    Words calls;      /* by line: the time of the operation's invocation */
    uint64_t omitted; /* earlier steps */
};

/* Gives a task that has been decided its trace. The task becomes an error if a step faults, or if the plain
 * search disagrees. If that cannot finish, a valid task becomes unknown. */
linsweep_status trace_task(DeviceSession *session, Encoder *encoder, const Rules *rules, Task *task);

#endif
