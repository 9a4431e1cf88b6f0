/* Where kernels run: an OpenCL device, or the host. A device may be shared by threads; a queue may not. */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include "base/cores.h"
#include "device/kernels.h"
#include "linsweep.h"

typedef struct Device Device;
typedef struct Queue Queue;

typedef struct {
    const char *name;
    bool is_host;
    bool is_parallel;                /* work-items of a group really run side by side, as on a GPU */
    uint32_t units;                  /* compute units */
    uint32_t lane_group;             /* the group size of the column, lane and wide kernels */
    uint32_t sweep_group;            /* the group size of the group kernel... */
    uint32_t small_sweep_group;      /* ...and the same where sweeps are many and small */
    uint32_t bitmap_cells;           /* local memory for each work-item of the bitmap kernel, in Bits */
    uint64_t memory, largest_buffer; /* bytes */
} DeviceTraits;

/* A program is built as a whole, and launching it runs each of its kernels in turn. */
typedef enum {
    PROGRAM_COLUMNS, /* scan, bitmap and list */
    PROGRAM_LANE,
    PROGRAM_GROUP,
    PROGRAM_SMALL_GROUP,
    PROGRAM_WIDE, /* wide, promote and advance */
    PROGRAM_REPLAY,
    PROGRAM_KIND_COUNT
} ProgramKind;

typedef struct {
    const KernelSet *set;
    ProgramKind kind;
    bool many_slots; /* it has MOST_SLOTS, and not SLOTS_PER_WORD */
} Program;

static inline bool same_program(Program a, Program b) {
    return a.set == b.set && a.kind == b.kind && a.many_slots == b.many_slots;
}

static inline bool runs_on_host(const KernelSet *set) { return set->host[0]; }
static inline bool runs_on_opencl(const KernelSet *set) { return set->model; }

/* The size of the groups that each take one sweep, or 0 in a program of another kind. */
uint32_t sweep_group_size(const DeviceTraits *traits, ProgramKind kind);

/* ---- Devices ---- */

/* The host is always there, and needs no closing. */
Device *device_host(void);
/* `index` is as for linsweep_device_at. This does not create a context yet. Checkers that pass `is_shared`
 * get the same device, and so reuse one another's programs. The last to close it waits for any build in
 * progress. */
linsweep_status device_open(size_t index, bool is_shared, Device **device, linsweep_error *error);
void device_close(Device *device);
void device_stop_sharing(Device *device); /* after it has failed, so that later checkers open it afresh */
const DeviceTraits *device_traits(const Device *device);

/* Whether two indices for linsweep_device_at name the same card, which two platforms may both list. */
bool devices_are_one_card(size_t first, size_t second);

/* Checks a program that has just been built, on a queue of its own. */
typedef linsweep_status (*SelfTest)(Queue *queue, Program program, linsweep_error *error);

/* Asks an OpenCL device for a program, which is loaded from the cache or built and tested in the background,
 * and waits up to so many seconds for it. Fails if the build has failed. */
linsweep_status device_prepare(Device *device, Program program, SelfTest test, double seconds, bool *ready,
                               linsweep_error *error);

/* ---- Queues. Sizes and offsets are in words. ---- */

typedef enum { BUFFER_INPUT, BUFFER_SPACE, BUFFER_CONTROL, BUFFER_COUNT } BufferKind;

/* An OpenCL device must have a program ready first, since the first build creates its context. On the host,
 * launches borrow those of `cores` that are idle. */
linsweep_status queue_open(Device *device, Cores *cores, Queue **queue, linsweep_error *error);
void queue_close(Queue *queue);
const DeviceTraits *queue_traits(const Queue *queue);

/* These commands return at once, and report a failure only at the next wait. After one fails, the rest are
 * dropped until that wait. The memory that they name must be left alone until then. */

void queue_reserve(Queue *queue, BufferKind buffer, size_t words); /* growing a buffer loses its contents */
void queue_write(Queue *queue, BufferKind buffer, size_t offset, const void *words, size_t count);
void queue_zero(Queue *queue, BufferKind buffer, size_t offset, size_t count);
/* `count` is of records; for the wide program, of work-items, in whole groups. */
void queue_launch(Queue *queue, Program program, Word count, Word budget, Word stamp);
void queue_read(Queue *queue, BufferKind buffer, size_t offset, void *words, size_t count);

/* Starts the commands, and says whether a wait would return at once. */
bool queue_poll(Queue *queue);
/* Waits for every command, and asks each how it ended. Fails with LINSWEEP_NO_MEMORY if the device lacked
 * room, after which the queue is still usable, and with LINSWEEP_DEVICE_FAILED for anything else. */
linsweep_status queue_wait(Queue *queue, linsweep_error *error);

/* These need a queue with no commands. */
void queue_release(Queue *queue, BufferKind buffer);
Word *queue_host_buffer(Queue *queue, BufferKind buffer); /* of the host's queue */
/* Allocates host memory that an OpenCL device copies fast, and that lasts as long as the queue. At most once
 * for each queue. */
linsweep_status queue_pin(Queue *queue, size_t words, Word **memory, linsweep_error *error);

#endif
