/* What all of a checker's threads share. */
#ifndef DEVICE_RESOURCES_H
#define DEVICE_RESOURCES_H

#include "device/memory.h"
#include "device/pool.h"

/* Beside a GPU, threads spend most of their time waiting for it, so there are more of them than cores. */
enum { THREADS_PER_CORE_BESIDE_GPU = 4 };

typedef struct Resources {
    const Options *options;
    atomic_bool cancelled; /* the checker has been cancelled, which ends every later call too */
    atomic_bool stop;      /* the call in progress is to end */
    Cores *cores;
    DevicePool pool;
    MemoryBudget memory;
    atomic_size_t sessions; /* opened so far, by which they are spread over the devices */

    pthread_mutex_t totals_lock;
    linsweep_stats totals;
} Resources;

/* The resources need closing even if this fails. The calling thread is counted as occupying a core. */
linsweep_status resources_open(Resources *resources, const Options *options, bool needs_opencl,
                               linsweep_error *error);
void resources_close(Resources *resources);

uint32_t resources_threads(Resources *resources); /* how many workers a run should have by now */

void resources_add_totals(Resources *resources, linsweep_stats *counts); /* and zeroes `counts` */
linsweep_stats resources_totals(Resources *resources);

#endif
