/* Keeps one program's launches clear of a defect in PoCL.
 *
 * PoCL loads a kernel again for each launch with a larger global size than all before it, and counts the
 * users of each copy. When a launch ends it takes one from the newest copy's count, whichever it used, and
 * aborts if that is zero. So such a launch must run alone. They are few, and all others still overlap. */
#ifndef DEVICE_LAUNCH_GUARD_H
#define DEVICE_LAUNCH_GUARD_H

#define CL_TARGET_OPENCL_VERSION 120

#include "base/array.h"
#include "device/kernels.h"

#include <CL/cl.h>
#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    ARRAY(cl_command_queue) queues;  /* those that have loaded any of the program's kernels */
    size_t most_items[KERNEL_COUNT]; /* in any launch so far */
} LaunchGuard;

#define LAUNCH_GUARD_INITIALIZER                                                                             \
    { .lock = PTHREAD_MUTEX_INITIALIZER }

bool guard_add_queue(LaunchGuard *guard, cl_command_queue queue); /* false without memory */
void guard_remove_queue(LaunchGuard *guard, cl_command_queue queue);
void guard_free(LaunchGuard *guard);

/* These go before and after clEnqueueNDRangeKernel, and hold the lock in between. A queue's failure is left
 * for its owner to find. */
void guard_begin_launch(LaunchGuard *guard, Kernel kernel, size_t items);
void guard_end_launch(LaunchGuard *guard, Kernel kernel, size_t items, cl_command_queue queue);

#endif
