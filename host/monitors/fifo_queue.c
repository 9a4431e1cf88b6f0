/* A FIFO queue of distinct values, decided by running it: enqueue as late, and dequeue as early, as possible.
 *
 * When an enqueue can wait no longer, the only values that go in ahead of it are those whose dequeues
 * complete before its dequeue is called. Every value in the queue is then there of necessity. So a dequeue
 * that misses its last gap is behind a value that must be ahead of it, and the queue is empty in every gap
 * that no value occupies. */
#include "monitors/container.h"

typedef struct {
    Container *container;
    Keyed *by_first, *by_last;    /* the values, keyed and sorted by add.first and by add.last */
    uint32_t value_count, called; /* `called` counts through by_first */
    KeyedHeap waiting;            /* values whose enqueues have been called, keyed by removal.last */
    bool *was_enqueued;           /* by value */
    uint32_t *enqueued;           /* values in order; those from `head` up to `tail` are in the queue */
    uint32_t head, tail;
    uint32_t next_empty_result; /* an index of a lifetime */
} FifoCheck;

static void enqueue(FifoCheck *queue, uint32_t lifetime, Gap now) {
    if (queue->was_enqueued[lifetime])
        return;
    assert(queue->tail < queue->value_count);
    queue->was_enqueued[lifetime] = true;
    queue->enqueued[queue->tail++] = lifetime;
    place_step(queue->container, queue->container->lifetimes[lifetime].adder, now);
}

static void enqueue_after_predecessors(FifoCheck *queue, uint32_t lifetime, Gap now) {
    Gap leaves = queue->container->lifetimes[lifetime].removal.first;
    while (!queue->was_enqueued[lifetime] && queue->waiting.count && key_of(queue->waiting.items[0]) < leaves)
        enqueue(queue, index_of(keyed_heap_pop(&queue->waiting)), now);
    enqueue(queue, lifetime, now);
}

/* Dequeues all that it can. False if a dequeue is overdue. */
static bool drain(FifoCheck *queue, Gap now) {
    for (; queue->head < queue->tail; queue->head++) {
        const Lifetime *front = &queue->container->lifetimes[queue->enqueued[queue->head]];
        if (front->removal.first > now)
            break;
        if (front->removal.last < now)
            return false;
        place_step(queue->container, front->remover, now);
    }
    return true;
}

/* While the queue is empty, places the empty results that have been called. False if one is overdue. */
static bool report_empty(FifoCheck *queue, Gap now) {
    for (; queue->next_empty_result < queue->container->lifetime_count; queue->next_empty_result++) {
        const Lifetime *result = &queue->container->lifetimes[queue->next_empty_result];
        if (result->removal.first > now)
            break;
        if (result->removal.last < now)
            return false;
        place_step(queue->container, result->remover, now);
    }
    return true;
}

static bool run(FifoCheck *queue) {
    const Lifetime *lifetimes = queue->container->lifetimes;
    uint32_t due = 0;
    for (Gap now = 1; now <= queue->container->end; now++) {
        if (!drain(queue, now) || (queue->head == queue->tail && !report_empty(queue, now)))
            return false;
        for (; queue->called < queue->value_count && key_of(queue->by_first[queue->called]) == now;
             queue->called++) {
            uint32_t lifetime = index_of(queue->by_first[queue->called]);
            keyed_heap_push(&queue->waiting, keyed(lifetimes[lifetime].removal.last, lifetime));
        }
        for (; due < queue->value_count && key_of(queue->by_last[due]) == now; due++)
            enqueue_after_predecessors(queue, index_of(queue->by_last[due]), now);
        if (!drain(queue, now))
            return false;
    }
    assert(queue->tail == queue->value_count);
    return true;
}

MonitorVerdict check_fifo_queue(Container *container, Arena *arena) {
    uint32_t count = 0;
    while (count < container->lifetime_count && !is_empty_result(&container->lifetimes[count]))
        count++;
    FifoCheck queue = {.container = container,
                       .by_first = ALLOCATE(arena, Keyed, count),
                       .by_last = ALLOCATE(arena, Keyed, count),
                       .value_count = count,
                       .waiting = {.items = ALLOCATE(arena, Keyed, count)},
                       .was_enqueued = ALLOCATE(arena, bool, count),
                       .enqueued = ALLOCATE(arena, uint32_t, count),
                       .next_empty_result = count};
    if (!queue.by_first || !queue.by_last || !queue.waiting.items || !queue.was_enqueued || !queue.enqueued)
        return MONITOR_UNDECIDED;
    for (uint32_t i = 0; i < count; i++) {
        queue.was_enqueued[i] = false;
        queue.by_first[i] = keyed(container->lifetimes[i].add.first, i);
        queue.by_last[i] = keyed(container->lifetimes[i].add.last, i);
    }
    if (!keyed_sort(queue.by_first, count) || !keyed_sort(queue.by_last, count))
        return MONITOR_UNDECIDED;
    return run(&queue) ? MONITOR_VALID : MONITOR_INVALID;
}
