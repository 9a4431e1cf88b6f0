/* Where kernels run: an OpenCL device, or the host. A device may be shared by threads; a queue may not. */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include "device/kernels.h"
#include "linsweep.h"

typedef struct Device Device;
typedef struct Queue Queue;

typedef struct {
    const char *name;
    bool is_host;
    bool is_parallel;     /* work-items of a group really run side by side, as on a GPU */
    uint32_t units;       /* work-groups that can run at once */
    uint32_t lane_group;  /* the group size of the dense, lane and wide kernels */
    uint32_t team;        /* the group size of the group kernel */
    uint32_t crowd;       /* work-items in a launch of the wide kernel */
    uint32_t dense_cells; /* private memory for the dense kernel, in Bits */
    uint64_t memory, largest_buffer;
} DeviceTraits;

typedef struct {
    const KernelSet *set;
    Kernel kernel;
    bool many_slots;
} Program;

typedef enum { BUFFER_INPUT, BUFFER_SPACE, BUFFER_CONTROL, BUFFER_COUNT } Buffer;

/* Checks a program that has just been built and is loaded on the queue. It may overwrite the buffers. */
typedef linsweep_status (*SelfTest)(Queue *queue, Program program, linsweep_error *error);

/* The host is always there, and needs no closing. `index` is one of linsweep_device_at. */
Device *device_host(void);
linsweep_status device_open(size_t index, Device **device, linsweep_error *error);
void device_close(Device *device);
const DeviceTraits *device_traits(const Device *device);

linsweep_status queue_open(Device *device, Queue **queue, linsweep_error *error);
void queue_close(Queue *queue);
const DeviceTraits *queue_traits(const Queue *queue);

/* Any of these fails with LINSWEEP_NO_MEMORY when the device lacks room, after which the queue is still
 * usable, and with LINSWEEP_DEVICE_FAILED for anything else. Sizes and offsets are in words. */

/* Makes a program ready to launch, from the cache or by building and testing it. Load before filling buffers.
 */
linsweep_status queue_load(Queue *queue, Program program, SelfTest test, linsweep_error *error);
/* Growing a buffer loses its contents. */
linsweep_status queue_reserve(Queue *queue, Buffer buffer, size_t words, linsweep_error *error);
void queue_release(Queue *queue, Buffer buffer);
/* `words` must not change before the next read. */
linsweep_status queue_write(Queue *queue, Buffer buffer, const void *words, size_t count,
                            linsweep_error *error);
/* Returns before the kernel has run. `items` is rounded up to whole groups. */
linsweep_status queue_launch(Queue *queue, Program program, size_t items, Word first, Word second,
                             linsweep_error *error);
/* Waits for all that was queued. */
linsweep_status queue_read(Queue *queue, Buffer buffer, size_t offset, void *words, size_t count,
                           linsweep_error *error);

#endif
