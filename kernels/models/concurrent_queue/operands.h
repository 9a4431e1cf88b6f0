/* What an Action holds in this model. The host's encoder writes it, and the step reads it. */
#ifndef KERNELS_MODELS_CONCURRENT_QUEUE_OPERANDS_H
#define KERNELS_MODELS_CONCURRENT_QUEUE_OPERANDS_H

/* The pool starts with the number of producers, the capacity, and the offset of the claims or 0. Items are a
 * count and then that many words, at pool offset `b`. */
enum {
    QUEUE_ENQUEUE,      /* `a` is the producer */
    QUEUE_ENQUEUE_NEXT, /* crashed: one of the items. The word before them says which counter tells which */
    QUEUE_DEQUEUE,      /* takes the items; if `a` is set, must also see every sub-queue empty */
    QUEUE_DEQUEUE_SOME, /* crashed: takes `a` items, whatever they are; if `b` is set, or all there are */
    QUEUE_SIZE          /* `a` is the result */
};
enum { QUEUE_PRODUCERS, QUEUE_CAPACITY, QUEUE_CLAIMS, QUEUE_PARAMETERS };
enum { QUEUE_RANGE_BITS = 16, QUEUE_RANGE_MASK = 0xffff };

/* By item: what the completed dequeues require of it. The host's lookahead.c has the argument. */
typedef struct {
    unsigned leaves_from, leaves_by; /* times; 0 and NONE if it is not claimed */
    unsigned preceded_by;            /* how many claimed items its producer must have enqueued before it */
} QueueClaim;

#endif
