/* Lets threads that work side by side do one step in order. Every ticket, from 0 on, must take its turn. */
#ifndef INPUT_TURNS_H
#define INPUT_TURNS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t current;
    bool has_failed, is_abandoned;
} Turns;

#define TURNS_INITIALIZER                                                                                    \
    { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, false, false }

/* Returns at once if it is this ticket's turn already. False if an earlier turn failed. */
static inline bool turns_await(Turns *turns, uint64_t ticket) {
    pthread_mutex_lock(&turns->lock);
    while (turns->current != ticket && !turns->is_abandoned)
        pthread_cond_wait(&turns->changed, &turns->lock);
    bool has_failed = turns->has_failed;
    pthread_mutex_unlock(&turns->lock);
    return !has_failed;
}

static inline void turns_pass(Turns *turns, bool succeeded) {
    pthread_mutex_lock(&turns->lock);
    turns->current++;
    turns->has_failed |= !succeeded;
    pthread_cond_broadcast(&turns->changed);
    pthread_mutex_unlock(&turns->lock);
}

/* For when some ticket may never take its turn: every wait ends, and fails. */
static inline void turns_abandon(Turns *turns) {
    pthread_mutex_lock(&turns->lock);
    turns->has_failed = turns->is_abandoned = true;
    pthread_cond_broadcast(&turns->changed);
    pthread_mutex_unlock(&turns->lock);
}

static inline void turns_destroy(Turns *turns) {
    pthread_mutex_destroy(&turns->lock);
    pthread_cond_destroy(&turns->changed);
}

#endif
