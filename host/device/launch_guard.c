#include "device/launch_guard.h"

bool guard_add_queue(LaunchGuard *guard, cl_command_queue queue) {
    pthread_mutex_lock(&guard->lock);
    bool added = ARRAY_PUSH(guard->queues, queue);
    pthread_mutex_unlock(&guard->lock);
    return added;
}

void guard_remove_queue(LaunchGuard *guard, cl_command_queue queue) {
    pthread_mutex_lock(&guard->lock);
    for (size_t i = guard->queues.count; i-- > 0;)
        if (guard->queues.items[i] == queue)
            guard->queues.items[i] = guard->queues.items[--guard->queues.count];
    pthread_mutex_unlock(&guard->lock);
}

void guard_free(LaunchGuard *guard) {
    ARRAY_FREE(guard->queues);
    pthread_mutex_destroy(&guard->lock);
}

void guard_begin_launch(LaunchGuard *guard, Kernel kernel, size_t items) {
    pthread_mutex_lock(&guard->lock);
    for (size_t i = 0; items > guard->most_items[kernel] && i < guard->queues.count; i++)
        clFinish(guard->queues.items[i]);
}

void guard_end_launch(LaunchGuard *guard, Kernel kernel, size_t items, cl_command_queue queue) {
    if (items > guard->most_items[kernel] && clFinish(queue) == CL_SUCCESS)
        guard->most_items[kernel] = items;
    pthread_mutex_unlock(&guard->lock);
}
