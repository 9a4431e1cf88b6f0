#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <pthread.h>
#include <time.h>

static inline double clock_read(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Seconds on the monotonic clock. */
static inline double clock_seconds(void) { return clock_read(CLOCK_MONOTONIC); }

/* The same, a few milliseconds behind and several times quicker to read. */
static inline double clock_roughly(void) { return clock_read(CLOCK_MONOTONIC_COARSE); }

static inline void clock_init_condition(pthread_cond_t *condition) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

/* Waits on a condition that clock_init_condition made, for at most `seconds`. */
static inline void clock_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds) {
    double until = clock_seconds() + seconds;
    struct timespec deadline = {(time_t)until, (long)(1e9 * (until - (double)(time_t)until))};
    pthread_cond_timedwait(condition, lock, &deadline);
}

#endif
