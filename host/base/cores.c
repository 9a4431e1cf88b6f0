#include "base/cores.h"

#include "base/array.h"
#include "base/clock.h"

#include <assert.h>
#include <stdatomic.h>

enum { RANGES_PER_CORE = 16 };
static const double SECONDS_WORTH_HELP = 100e-6; /* about what it takes to wake a thread */

/* One call of cores_parallel_for. */
typedef struct ParallelLoop {
    struct ParallelLoop *next;
    RangeFunction run;
    void *context;
    size_t count, range;
    atomic_size_t taken;
    size_t helpers; /* that are running its ranges; guarded by the lock */
} ParallelLoop;

struct Cores {
    uint32_t count;
    atomic_uint workers, helpers; /* that occupy a core; changed only under the lock */

    pthread_mutex_t lock;
    pthread_cond_t core_freed, loop_posted, helpers_done;
    ParallelLoop *loops;
    ARRAY(pthread_t) threads;
    size_t sleeping;
    bool closing;
};

Cores *cores_new(uint32_t count) {
    Cores *cores = malloc(sizeof *cores);
    if (cores)
        *cores = (Cores){.count = count,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .core_freed = PTHREAD_COND_INITIALIZER,
                         .loop_posted = PTHREAD_COND_INITIALIZER,
                         .helpers_done = PTHREAD_COND_INITIALIZER};
    return cores;
}

void cores_free(Cores *cores) {
    if (!cores)
        return;
    pthread_mutex_lock(&cores->lock);
    cores->closing = true;
    pthread_cond_broadcast(&cores->loop_posted);
    pthread_mutex_unlock(&cores->lock);
    for (size_t i = 0; i < cores->threads.count; i++)
        pthread_join(cores->threads.items[i], NULL);
    ARRAY_FREE(cores->threads);
    pthread_mutex_destroy(&cores->lock);
    pthread_cond_destroy(&cores->core_freed);
    pthread_cond_destroy(&cores->loop_posted);
    pthread_cond_destroy(&cores->helpers_done);
    free(cores);
}

static void occupy(Cores *cores, bool waits) {
    pthread_mutex_lock(&cores->lock);
    while (waits && cores->workers >= cores->count)
        pthread_cond_wait(&cores->core_freed, &cores->lock);
    cores->workers++;
    pthread_mutex_unlock(&cores->lock);
}

void cores_enter(Cores *cores) { occupy(cores, true); }
void cores_resume(Cores *cores) { occupy(cores, false); }

void cores_leave(Cores *cores) {
    pthread_mutex_lock(&cores->lock);
    cores->workers--;
    pthread_cond_signal(&cores->core_freed);
    pthread_mutex_unlock(&cores->lock);
}

bool cores_have_too_many_workers(const Cores *cores) { return cores->workers > cores->count; }

uint32_t cores_idle(const Cores *cores) {
    uint32_t busy = cores->workers + cores->helpers;
    return cores->count - MIN(busy, cores->count);
}

bool cores_borrow(Cores *cores) {
    pthread_mutex_lock(&cores->lock);
    bool is_idle = cores_idle(cores);
    cores->helpers += is_idle;
    pthread_mutex_unlock(&cores->lock);
    return is_idle;
}

void cores_give_back(Cores *cores) {
    pthread_mutex_lock(&cores->lock);
    assert(cores->helpers > 0);
    cores->helpers--;
    pthread_mutex_unlock(&cores->lock);
}

/* ---- Parallel loops ---- */

/* False if every range had been taken. */
static bool run_next_range(ParallelLoop *loop) {
    size_t first = atomic_fetch_add(&loop->taken, loop->range);
    if (first < loop->count)
        loop->run(loop->context, first, MIN(first + loop->range, loop->count));
    return first < loop->count;
}

static void *help(void *argument) {
    Cores *cores = argument;
    pthread_mutex_lock(&cores->lock);
    while (!cores->closing) {
        ParallelLoop *loop = cores->loops;
        while (loop && loop->taken >= loop->count)
            loop = loop->next;
        if (!loop || !cores_idle(cores)) {
            cores->sleeping++;
            pthread_cond_wait(&cores->loop_posted, &cores->lock);
            cores->sleeping--;
            continue;
        }
        cores->helpers++;
        loop->helpers++;
        pthread_mutex_unlock(&cores->lock);
        while (run_next_range(loop))
            continue;
        pthread_mutex_lock(&cores->lock);
        cores->helpers--;
        if (--loop->helpers == 0)
            pthread_cond_broadcast(&cores->helpers_done);
    }
    pthread_mutex_unlock(&cores->lock);
    return NULL;
}

/* Offers the loop to the helpers, and starts more of them if cores are idle. Failing to start one is
 * harmless, since the caller works through the loop too. */
static void post(Cores *cores, ParallelLoop *loop) {
    pthread_mutex_lock(&cores->lock);
    loop->next = cores->loops;
    cores->loops = loop;
    for (size_t ready = cores->sleeping; ready < cores_idle(cores) && cores->threads.count < cores->count - 1;
         ready++)
        if (ARRAY_RESERVE(cores->threads, cores->threads.count + 1))
            cores->threads.count +=
                pthread_create(&cores->threads.items[cores->threads.count], NULL, help, cores) == 0;
    pthread_cond_broadcast(&cores->loop_posted);
    pthread_mutex_unlock(&cores->lock);
}

/* Takes the loop off the list, and waits for its helpers to finish their ranges. */
static void withdraw(Cores *cores, ParallelLoop *loop) {
    pthread_mutex_lock(&cores->lock);
    ParallelLoop **link = &cores->loops;
    while (*link != loop)
        link = &(*link)->next;
    *link = loop->next;
    while (loop->helpers)
        pthread_cond_wait(&cores->helpers_done, &cores->lock);
    pthread_mutex_unlock(&cores->lock);
}

void cores_parallel_for(Cores *cores, size_t count, bool is_long, RangeFunction run, void *context) {
    if (count < 2 || cores->count < 2) {
        run(context, 0, count);
        return;
    }
    ParallelLoop loop = {
        .run = run, .context = context, .count = count, .range = count / RANGES_PER_CORE / cores->count + 1};
    double began = clock_seconds();
    bool is_posted = false;
    do {
        if (!is_posted && loop.taken < count && cores_idle(cores) &&
            (is_long || clock_seconds() - began > SECONDS_WORTH_HELP)) {
            post(cores, &loop);
            is_posted = true;
        }
    } while (run_next_range(&loop));
    if (is_posted)
        withdraw(cores, &loop);
}
