#include "device/pool.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/status.h"
#include "base/text.h"

#include <assert.h>
#include <string.h>

/* The entries so far. Other threads see none of them until the pool's count is set. */
typedef struct {
    DevicePool *pool;
    size_t count;
    size_t indices[MOST_POOL_DEVICES]; /* by entry: its index for linsweep_device_at */
    linsweep_status status;
    linsweep_error *error;
} PoolBuilder;

static bool is_kind(size_t index, const char *kind) {
    return strcmp(linsweep_device_at(index)->kind, kind) == 0;
}

/* A last resort stands in for all the entries before it. */
static void add_device(PoolBuilder *builder, size_t index, bool is_last_resort) {
    if (builder->count == MOST_POOL_DEVICES || builder->status != LINSWEEP_OK)
        return;
    PoolEntry *entry = &builder->pool->entries[builder->count];
    for (size_t i = 0; i < builder->count; i++)
        if (is_last_resort || devices_are_one_card(builder->indices[i], index))
            entry->stands_in_for |= 1U << i;
    builder->status = device_open(index, !builder->pool->needs_opencl, &entry->device, builder->error);
    if (builder->status == LINSWEEP_OK)
        builder->indices[builder->count++] = index;
}

static void add_gpus(PoolBuilder *builder) {
    for (size_t i = 0; linsweep_device_at(i); i++)
        if (is_kind(i, "gpu"))
            add_device(builder, i, false);
}

static void add_first(PoolBuilder *builder, const char *kind) {
    size_t index = 0;
    while (linsweep_device_at(index) && !is_kind(index, kind))
        index++;
    if (linsweep_device_at(index))
        add_device(builder, index, true);
}

static linsweep_status list_devices(DevicePool *pool, linsweep_error *error) {
    DeviceChoice choice = pool->options->device;
    uint32_t index = pool->options->device_index;
    PoolBuilder builder = {.pool = pool, .error = error};
    double began = clock_seconds();
    if (choice == DEVICE_GPU || choice == DEVICE_AUTO)
        add_gpus(&builder);
    if (choice == DEVICE_CPU || (choice == DEVICE_AUTO && pool->needs_opencl))
        add_first(&builder, "cpu");
    if (choice == DEVICE_AUTO && pool->needs_opencl)
        add_first(&builder, "other");
    if (choice == DEVICE_BY_INDEX && linsweep_device_at(index))
        add_device(&builder, index, false);
    pthread_mutex_lock(&pool->lock);
    pool->listing_seconds = clock_seconds() - began;
    pthread_mutex_unlock(&pool->lock);
    pool->count = builder.count;
    if (builder.count || builder.status != LINSWEEP_OK)
        return builder.status;
    if (choice == DEVICE_BY_INDEX)
        return FAIL(error, LINSWEEP_DEVICE_FAILED, "there is no device %u (see linsweep devices)", index);
    return FAIL(error, LINSWEEP_DEVICE_FAILED, "there is no OpenCL %sdevice (see linsweep devices)",
                choice == DEVICE_GPU   ? "gpu "
                : choice == DEVICE_CPU ? "cpu "
                                       : "");
}

static void *list_in_background(void *argument) {
    list_devices(argument, NULL);
    if (!linsweep_device_at(0))
        pool_note(argument, "there is no OpenCL device, so the kernels ran on the host");
    return NULL;
}

static bool is_in_use(const DevicePool *pool, size_t index, uint32_t dropped) {
    return !(dropped >> index & 1) && !(pool->entries[index].stands_in_for & ~dropped);
}

/* Needs the lock. An optional pool names the host and the devices that have worked. Any other also names
 * those that are in use. */
static void write_names(DevicePool *pool) {
    Text names = {0};
    bool is_optional = pool_is_optional(pool);
    text_add(&names, is_optional || !pool->count ? "host" : "");
    for (size_t i = 0; i < pool->count; i++)
        if (pool->entries[i].has_worked || (!is_optional && is_in_use(pool, i, pool->dropped)))
            text_format(&names, "%s%s", names.length ? ", " : "",
                        device_traits(pool->entries[i].device)->name);
    const char *copy = arena_copy(&pool->texts, names.bytes, names.length);
    pool->names = copy ? copy : pool->names;
    text_free(&names);
}

linsweep_status pool_open(DevicePool *pool, const Options *options, bool needs_opencl,
                          linsweep_error *error) {
    *pool = (DevicePool){.options = options, .needs_opencl = needs_opencl, .names = "host"};
    pthread_mutex_init(&pool->lock, NULL);
    pool->is_started = !pool_is_optional(pool);
    if (needs_opencl && options->device == DEVICE_HOST)
        return FAIL(error, LINSWEEP_BAD_USAGE,
                    "a model from a file needs OpenCL, so it cannot run with --device host");
    if (pool_is_optional(pool) || options->device == DEVICE_HOST)
        return LINSWEEP_OK;
    linsweep_status status = list_devices(pool, error);
    write_names(pool);
    return status;
}

void pool_close(DevicePool *pool) {
    if (pool->has_lister)
        pthread_join(pool->lister, NULL);
    for (size_t i = 0; i < pool->count; i++)
        device_close(pool->entries[i].device);
    arena_free(&pool->texts);
    pthread_mutex_destroy(&pool->lock);
}

void pool_start(DevicePool *pool) {
    if (pool->is_started || atomic_exchange(&pool->is_started, true))
        return;
    pthread_mutex_lock(&pool->lock);
    pool->has_lister = pthread_create(&pool->lister, NULL, list_in_background, pool) == 0;
    pthread_mutex_unlock(&pool->lock);
}

PoolEntry *pool_entry(DevicePool *pool, size_t turn) {
    PoolEntry *in_use[MOST_POOL_DEVICES];
    size_t count = 0;
    uint32_t dropped = pool->dropped;
    for (size_t i = 0, end = pool->count; i < end; i++)
        if (is_in_use(pool, i, dropped))
            in_use[count++] = &pool->entries[i];
    return count ? in_use[turn % count] : NULL;
}

bool pool_has_working_gpu(DevicePool *pool) {
    for (size_t i = 0, end = pool->count; i < end; i++)
        if (pool->entries[i].has_worked && is_in_use(pool, i, pool->dropped) &&
            device_traits(pool->entries[i].device)->is_parallel)
            return true;
    return false;
}

void pool_note_work(DevicePool *pool, PoolEntry *entry) {
    if (entry->has_worked || atomic_exchange(&entry->has_worked, true))
        return;
    pthread_mutex_lock(&pool->lock);
    write_names(pool);
    pthread_mutex_unlock(&pool->lock);
}

void pool_note(DevicePool *pool, const char *notice) {
    pthread_mutex_lock(&pool->lock);
    if (!pool->notice)
        pool->notice = arena_copy(&pool->texts, notice, strlen(notice));
    pthread_mutex_unlock(&pool->lock);
}

linsweep_status pool_note_failure(DevicePool *pool, PoolEntry *entry, linsweep_status status,
                                  const linsweep_error *error) {
    assert(status != LINSWEEP_OK && entry >= pool->entries && entry < pool->entries + pool->count);
    device_stop_sharing(entry->device);
    DeviceChoice choice = pool->options->device;
    if (choice != DEVICE_AUTO && (choice != DEVICE_GPU || entry->has_worked))
        return status;
    pthread_mutex_lock(&pool->lock);
    uint32_t dropped = pool->dropped | 1U << (entry - pool->entries);
    bool has_another = pool_is_optional(pool);
    for (size_t i = 0; i < pool->count; i++)
        has_another |= is_in_use(pool, i, dropped);
    if (has_another) {
        pool->dropped = dropped;
        write_names(pool);
    }
    pthread_mutex_unlock(&pool->lock);
    if (!has_another)
        return status;
    linsweep_error notice;
    /* The notice has the reason's first line, without the colon that leads to a compiler's log. */
    size_t length = strcspn(error->message, "\n");
    length -= length && error->message[length - 1] == ':';
    error_describe(&notice, "%.*s; the run went on without that device", (int)length, error->message);
    pool_note(pool, notice.message);
    return LINSWEEP_OK;
}

void pool_describe(DevicePool *pool, linsweep_stats *stats) {
    pthread_mutex_lock(&pool->lock);
    stats->device = pool->names;
    stats->notice = pool->notice;
    stats->startup_seconds += pool->listing_seconds;
    pthread_mutex_unlock(&pool->lock);
}
