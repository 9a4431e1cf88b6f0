/* The part of a queue that is the same on every backend: buffer sizes, launch sizes, and the first
 * failure. */
#include "base/array.h"
#include "base/status.h"
#include "device/backend.h"

#include <assert.h>

/* Up to this size a buffer gets room to grow; beyond it, the memory cap counts every word. */
enum { MODEST_WORDS = 1 << 19 };

const ProgramKernels program_kernels[PROGRAM_KIND_COUNT] = {
    [PROGRAM_COLUMNS] = {KERNEL_SCAN, KERNEL_LIST, "WITH_COLUMNS"},
    [PROGRAM_LANE] = {KERNEL_LANE, KERNEL_LANE, "WITH_LANE"},
    [PROGRAM_GROUP] = {KERNEL_GROUP, KERNEL_GROUP, "WITH_GROUP"},
    [PROGRAM_SMALL_GROUP] = {KERNEL_GROUP, KERNEL_GROUP, "WITH_GROUP"},
    [PROGRAM_WIDE] = {KERNEL_WIDE, KERNEL_ADVANCE, "WITH_WIDE"},
    [PROGRAM_REPLAY] = {KERNEL_REPLAY, KERNEL_REPLAY, "WITH_REPLAY"},
};

uint32_t sweep_group_size(const DeviceTraits *traits, ProgramKind kind) {
    return kind == PROGRAM_GROUP         ? traits->sweep_group
           : kind == PROGRAM_SMALL_GROUP ? traits->small_sweep_group
                                         : 0;
}

const DeviceTraits *device_traits(const Device *device) { return &device->traits; }
const DeviceTraits *queue_traits(const Queue *queue) { return &queue->device->traits; }

linsweep_status queue_open(Device *device, Cores *cores, Queue **queue, linsweep_error *error) {
    linsweep_status status = device->backend->open(device, queue, error);
    if (status == LINSWEEP_OK)
        (*queue)->cores = cores;
    return status;
}

void queue_close(Queue *queue) {
    if (!queue)
        return;
    queue_wait(queue, NULL);
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
        queue_release(queue, (BufferKind)buffer);
    queue->device->backend->close(queue);
}

void queue_reserve(Queue *queue, BufferKind buffer, size_t words) {
    words = MAX(words, (size_t)1);
    if (words <= queue->words[buffer] || queue->status != LINSWEEP_OK)
        return;
    queue_release(queue, buffer);
    if (words < MODEST_WORDS)
        words += words / 2;
    if (words > queue_traits(queue)->largest_buffer / sizeof(Word))
        queue->status = FAIL_NO_MEMORY(&queue->error);
    else
        queue->device->backend->allocate(queue, buffer, words * sizeof(Word));
    if (queue->status == LINSWEEP_OK)
        queue->words[buffer] = words;
}

void queue_release(Queue *queue, BufferKind buffer) {
    if (queue->words[buffer])
        queue->device->backend->release(queue, buffer);
    queue->words[buffer] = 0;
}

static bool should_copy(const Queue *queue, size_t count) { return count && queue->status == LINSWEEP_OK; }

void queue_write(Queue *queue, BufferKind buffer, size_t offset, const void *words, size_t count) {
    assert(queue->status != LINSWEEP_OK || offset + count <= queue->words[buffer]);
    if (should_copy(queue, count))
        queue->device->backend->write(queue, buffer, offset * sizeof(Word), words, count * sizeof(Word));
}

void queue_zero(Queue *queue, BufferKind buffer, size_t offset, size_t count) {
    queue_write(queue, buffer, offset, NULL, count);
}

void queue_read(Queue *queue, BufferKind buffer, size_t offset, void *words, size_t count) {
    assert(queue->status != LINSWEEP_OK || offset + count <= queue->words[buffer]);
    if (should_copy(queue, count))
        queue->device->backend->read(queue, buffer, offset * sizeof(Word), words, count * sizeof(Word));
}

void queue_launch(Queue *queue, Program program, Word count, Word budget, Word stamp) {
    const DeviceTraits *traits = queue_traits(queue);
    const ProgramKernels *kernels = &program_kernels[program.kind];
    size_t sweep_group = sweep_group_size(traits, program.kind);
    assert(program.kind != PROGRAM_WIDE || count % traits->lane_group == 0);
    for (Kernel kernel = kernels->first; kernel <= kernels->last && queue->status == LINSWEEP_OK; kernel++) {
        size_t group = traits->lane_group, groups = (count + group - 1) / group;
        if (kernel == KERNEL_ADVANCE || kernel == KERNEL_REPLAY) {
            group = groups = 1;
        } else if (kernel == KERNEL_GROUP) {
            group = sweep_group;
            groups = count;
        }
        queue->device->backend->launch(queue, program, kernel, groups * group, group,
                                       (const Word[]){count, budget, stamp});
    }
}

bool queue_poll(Queue *queue) { return queue->device->backend->poll(queue); }

linsweep_status queue_wait(Queue *queue, linsweep_error *error) {
    queue->device->backend->wait(queue);
    linsweep_status status = queue->status;
    if (status != LINSWEEP_OK && error)
        *error = queue->error;
    queue->status = LINSWEEP_OK;
    return status;
}
