/* A witness with the state after each step, ready to be shown. */
#ifndef EXPLAIN_ORDER_H
#define EXPLAIN_ORDER_H

#include "explain/phrase.h"

typedef struct {
    OperationId id;
    Time after;        /* where real time is kept: the step can happen just after this event */
    const char *state; /* of its object once it is taken; "" if the model's states mean nothing to a user */
} ShownStep;

/* Start with a zeroed struct. */
typedef struct {
    ARRAY(ShownStep) steps; /* the first or the last, as many as there was time and memory for */
    size_t total;           /* steps in the whole witness */
    bool found;
    StringList states; /* that the steps point into */
} ShownOrder;

/* The beginning of a valid task's witness. */
void order_of_task(Rechecker *rechecker, const Task *task, ShownOrder *order);
/* Finds the end of an order that explains the task up to, but not including, the event at `time`. */
void order_before(Rechecker *rechecker, Time time, ShownOrder *order);
void order_free(ShownOrder *order);

#endif
