/* A ticket lock whose tickets the caller hands out. Threads that work side by side use it to do one step
 * in input order. Every ticket, from 0 on, must acquire and release the lock, unless it is abandoned. */
#ifndef INPUT_TICKET_LOCK_H
#define INPUT_TICKET_LOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t current;
    bool has_failed, is_abandoned;
} TicketLock;

#define TICKET_LOCK_INITIALIZER                                                                              \
    { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, false, false }

/* Waits until all earlier tickets have released the lock; its holder may call this again. False if one of
 * them failed. */
static inline bool ticket_lock_acquire(TicketLock *order, uint64_t ticket) {
    pthread_mutex_lock(&order->lock);
    while (order->current != ticket && !order->is_abandoned)
        pthread_cond_wait(&order->changed, &order->lock);
    bool has_failed = order->has_failed;
    pthread_mutex_unlock(&order->lock);
    return !has_failed;
}

static inline void ticket_lock_release(TicketLock *order, bool succeeded) {
    pthread_mutex_lock(&order->lock);
    order->current++;
    order->has_failed |= !succeeded;
    pthread_cond_broadcast(&order->changed);
    pthread_mutex_unlock(&order->lock);
}

/* For when some ticket may never come: every wait ends, and fails. */
static inline void ticket_lock_abandon(TicketLock *order) {
    pthread_mutex_lock(&order->lock);
    order->has_failed = order->is_abandoned = true;
    pthread_cond_broadcast(&order->changed);
    pthread_mutex_unlock(&order->lock);
}

static inline void ticket_lock_destroy(TicketLock *order) {
    pthread_mutex_destroy(&order->lock);
    pthread_cond_destroy(&order->changed);
}

#endif
