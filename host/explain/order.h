/* A witness, made ready to be shown. */
#ifndef EXPLAIN_ORDER_H
#define EXPLAIN_ORDER_H

#include "explain/phrase.h"

typedef struct {
    Locus place;
    Time after;        /* where real time is kept: the step can happen just after this event */
    const char *state; /* of its object once it is taken; "" if the model's states mean nothing to a user */
} OrderStep;

/* A zeroed one is empty. */
typedef struct {
    ARRAY(OrderStep) steps; /* the first or the last few */
    size_t total;           /* steps in all */
    bool found;
    Remarks states;
} Ordering;

/* The beginning of a valid task's witness. */
void order_of_task(Inquiry *inquiry, const Task *task, Ordering *order);
/* Finds the end of an order that explains a prefix up to, but not including, the event at `time`. */
void order_before(Inquiry *inquiry, const Excerpt *prefix, Time time, Ordering *order);
void order_free(Ordering *order);

#endif
