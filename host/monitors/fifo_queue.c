/* A FIFO queue of distinct values, decided by running it: enqueue as late, and dequeue as early, as can be.
 *
 * When an enqueue can wait no longer, just those values go in ahead of it whose dequeues end before its own
 * begins. Everything in the queue is then there of necessity, so a dequeue that misses its last moment is
 * behind a value that must be ahead of it, and the queue is empty at every moment that lies in no core. */
#include "monitors/container.h"

typedef struct {
    Container *container;
    Keyed *by_first, *by_last; /* values, by the ends of their adds */
    uint32_t value_count, called;
    KeyedHeap waiting;  /* called values, under removal.last; some have since been enqueued */
    uint32_t *position; /* by stay: in `line`, or NO_INDEX */
    uint32_t *line;
    uint32_t head, tail;
    uint32_t next_empty_result; /* a stay */
} Queue;

static void enqueue(Queue *queue, uint32_t stay, Moment now) {
    if (queue->position[stay] != NO_INDEX)
        return;
    queue->position[stay] = queue->tail;
    queue->line[queue->tail++] = stay;
    place(queue->container, queue->container->stays[stay].adder, now);
}

static void enqueue_behind_its_elders(Queue *queue, uint32_t stay, Moment now) {
    Moment leaves = queue->container->stays[stay].removal.first;
    while (queue->position[stay] == NO_INDEX && queue->waiting.count &&
           key_of(queue->waiting.items[0]) < leaves)
        enqueue(queue, index_of(keyed_heap_pop(&queue->waiting)), now);
    enqueue(queue, stay, now);
}

/* False if a dequeue is overdue. */
static bool drain(Queue *queue, Moment now) {
    for (; queue->head < queue->tail; queue->head++) {
        const Stay *front = &queue->container->stays[queue->line[queue->head]];
        if (front->removal.first > now)
            break;
        if (front->removal.last < now)
            return false;
        place(queue->container, front->remover, now);
    }
    return true;
}

/* False if one is overdue. */
static bool report_empty(Queue *queue, Moment now) {
    for (; queue->next_empty_result < queue->container->stay_count; queue->next_empty_result++) {
        const Stay *result = &queue->container->stays[queue->next_empty_result];
        if (result->removal.first > now)
            break;
        if (result->removal.last < now)
            return false;
        place(queue->container, result->remover, now);
    }
    return true;
}

static bool run(Queue *queue) {
    const Stay *stays = queue->container->stays;
    uint32_t due = 0;
    for (Moment now = 1; now <= queue->container->end; now++) {
        if (!drain(queue, now) || (queue->head == queue->tail && !report_empty(queue, now)))
            return false;
        for (; queue->called < queue->value_count && key_of(queue->by_first[queue->called]) == now;
             queue->called++) {
            uint32_t stay = index_of(queue->by_first[queue->called]);
            keyed_heap_push(&queue->waiting, keyed(stays[stay].removal.last, stay));
        }
        for (; due < queue->value_count && key_of(queue->by_last[due]) == now; due++)
            enqueue_behind_its_elders(queue, index_of(queue->by_last[due]), now);
        if (!drain(queue, now))
            return false;
    }
    return true;
}

MonitorVerdict sweep_fifo_queue(Container *container, Arena *arena) {
    uint32_t count = 0;
    while (count < container->stay_count && !is_empty_result(&container->stays[count]))
        count++;
    Queue queue = {.container = container,
                   .by_first = ALLOCATE(arena, Keyed, count),
                   .by_last = ALLOCATE(arena, Keyed, count),
                   .value_count = count,
                   .waiting = {.items = ALLOCATE(arena, Keyed, count)},
                   .position = no_indices(arena, count),
                   .line = ALLOCATE(arena, uint32_t, count),
                   .next_empty_result = count};
    if (!queue.by_first || !queue.by_last || !queue.waiting.items || !queue.position || !queue.line)
        return MONITOR_UNDECIDED;
    for (uint32_t i = 0; i < count; i++) {
        queue.by_first[i] = keyed(container->stays[i].add.first, i);
        queue.by_last[i] = keyed(container->stays[i].add.last, i);
    }
    if (!keyed_sort(queue.by_first, count) || !keyed_sort(queue.by_last, count))
        return MONITOR_UNDECIDED;
    return run(&queue) ? MONITOR_VALID : MONITOR_INVALID;
}
