#include "device/resources.h"

#include "base/status.h"

linsweep_status resources_open(Resources *resources, const Options *options, bool needs_opencl,
                               linsweep_error *error) {
    *resources = (Resources){.options = options, .cores = cores_new(options->jobs), .totals.progress = -1};
    pthread_mutex_init(&resources->totals_lock, NULL);
    memory_open(&resources->memory, options->memory, &resources->stop);
    linsweep_status status = pool_open(&resources->pool, options, needs_opencl, error);
    if (!resources->cores)
        return FAIL_NO_MEMORY(error);
    cores_enter(resources->cores);
    return status;
}

void resources_close(Resources *resources) {
    pool_close(&resources->pool);
    memory_close(&resources->memory);
    cores_free(resources->cores);
    pthread_mutex_destroy(&resources->totals_lock);
}

uint32_t resources_threads(Resources *resources) {
    return resources->options->jobs *
           (pool_has_working_gpu(&resources->pool) ? THREADS_PER_CORE_BESIDE_GPU : 1);
}

void resources_add_totals(Resources *resources, linsweep_stats *counts) {
    linsweep_stats *totals = &resources->totals;
    pthread_mutex_lock(&resources->totals_lock);
    totals->histories += counts->histories;
    totals->operations += counts->operations;
    totals->objects += counts->objects;
    totals->omitted_histories += counts->omitted_histories;
    totals->omitted_operations += counts->omitted_operations;
    totals->confirmed += counts->confirmed;
    totals->unconfirmed += counts->unconfirmed;
    for (int i = 0; i < LINSWEEP_SETTLER_COUNT; i++)
        totals->settled[i] += counts->settled[i];
    totals->configurations += counts->configurations;
    totals->reading_seconds += counts->reading_seconds;
    totals->encoding_seconds += counts->encoding_seconds;
    totals->transfer_seconds += counts->transfer_seconds;
    totals->kernel_seconds += counts->kernel_seconds;
    totals->startup_seconds += counts->startup_seconds;
    pthread_mutex_unlock(&resources->totals_lock);
    *counts = (linsweep_stats){0};
}

linsweep_stats resources_totals(Resources *resources) {
    pthread_mutex_lock(&resources->totals_lock);
    linsweep_stats totals = resources->totals;
    pthread_mutex_unlock(&resources->totals_lock);
    pool_describe(&resources->pool, &totals);
    return totals;
}
