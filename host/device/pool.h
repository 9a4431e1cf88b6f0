/* The OpenCL devices that one checker may use, and which of them have failed. Safe from any thread.
 *
 * Devices that --device names are listed at once, and their failure is the run's. Under `auto` they are the
 * GPUs, listed in the background once pool_start is called, and one that fails is dropped with a notice. A
 * device can stand in for others: the same card on another platform, or the CPU for the GPUs when a model has
 * no host build. It is used once those have been dropped. */
#ifndef DEVICE_POOL_H
#define DEVICE_POOL_H

#include "base/arena.h"
#include "base/options.h"
#include "device/device.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_POOL_DEVICES = 32 };

typedef struct {
    Device *device;
    uint32_t stands_in_for;       /* a bit for each earlier entry that must be dropped before this is used */
    atomic_bool has_worked;       /* it has been given work */
    atomic_uint resident_sweeps;  /* large sweeps that have moved to it */
    atomic_uint slowness;         /* grows each time that the host would have been faster */
    _Atomic double avoided_until; /* by clock_seconds: after being slow, it gets no submissions until then */
} PoolEntry;

typedef struct {
    const Options *options;
    bool needs_opencl;   /* the model has no host build */
    atomic_size_t count; /* the entries do not change once this is set */
    PoolEntry entries[MOST_POOL_DEVICES];
    _Atomic uint32_t dropped; /* a bit for each entry */
    atomic_bool is_started;
    atomic_uint waiting;          /* threads that wait for a submission */
    _Atomic double compiler_wait; /* seconds for which any thread has waited for a build */

    pthread_mutex_t lock; /* of what follows */
    pthread_t lister;
    bool has_lister;
    double listing_seconds;
    const char *names, *notice; /* for linsweep_stats */
    Arena texts;                /* holds every version of those, since a caller may still have an old one */
} DevicePool;

/* A pool needs closing even if this fails. Closing waits for what goes on in the background. */
linsweep_status pool_open(DevicePool *pool, const Options *options, bool needs_opencl, linsweep_error *error);
void pool_close(DevicePool *pool);

/* Whether the devices only help the host, which goes on without them. */
static inline bool pool_is_optional(const DevicePool *pool) {
    return pool->options->device == DEVICE_AUTO && !pool->needs_opencl;
}

/* Starts listing an optional pool's devices, and returns at once. It does nothing the second time. */
void pool_start(DevicePool *pool);

/* Of the devices in use, the one whose index is `turn` modulo their number. NULL if there is none. */
PoolEntry *pool_entry(DevicePool *pool, size_t turn);
bool pool_has_working_gpu(DevicePool *pool);

void pool_note_work(DevicePool *pool, PoolEntry *entry);
void pool_note(DevicePool *pool, const char *notice); /* for the user; only the first is kept */
/* Handles a device's failure, whose reason is in `error`. If the work can be done elsewhere, this drops the
 * device and returns LINSWEEP_OK. Otherwise it returns `status`. */
linsweep_status pool_note_failure(DevicePool *pool, PoolEntry *entry, linsweep_status status,
                                  const linsweep_error *error);

/* Fills in the device, the notice, and the time that the listing took. */
void pool_describe(DevicePool *pool, linsweep_stats *stats);

#endif
