/* The items of an encoded problem, and the claims on them. */
#ifndef MODELS_CONCURRENT_QUEUE_ITEMS_H
#define MODELS_CONCURRENT_QUEUE_ITEMS_H

#include "models/concurrent_queue/operands.h"
#include "problem/problem.h"

static inline bool enqueues(Action action) {
    return action.f == QUEUE_ENQUEUE || action.f == QUEUE_ENQUEUE_NEXT;
}

/* An action's count, and then its items. */
static inline const Word *list_of(const Problem *problem, Action action) {
    static const Word none = 0;
    return enqueues(action) || action.f == QUEUE_DEQUEUE ? problem->pool.items + action.b : &none;
}

static inline QueueClaim *claims_of(const Problem *problem) {
    return (QueueClaim *)(problem->pool.items + problem->pool.items[QUEUE_CLAIMS]);
}

#endif
