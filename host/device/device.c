/* What is the same on every backend. */
#include "base/array.h"
#include "base/status.h"
#include "device/backend.h"

/* Up to this size a buffer gets room to grow; beyond it, the memory cap counts every word. */
enum { MODEST_WORDS = 1 << 19 };

void device_close(Device *device) {
    if (device && device->backend->close_device)
        device->backend->close_device(device);
}

const DeviceTraits *device_traits(const Device *device) { return &device->traits; }
const DeviceTraits *queue_traits(const Queue *queue) { return &queue->device->traits; }

linsweep_status queue_open(Device *device, Queue **queue, linsweep_error *error) {
    return device->backend->open(device, queue, error);
}

void queue_close(Queue *queue) {
    if (!queue)
        return;
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
        queue_release(queue, (Buffer)buffer);
    queue->device->backend->close(queue);
}

linsweep_status queue_load(Queue *queue, Program program, SelfTest test, linsweep_error *error) {
    return queue->device->backend->load(queue, program, test, error);
}

linsweep_status queue_reserve(Queue *queue, Buffer buffer, size_t words, linsweep_error *error) {
    words = MAX(words, (size_t)1);
    if (words <= queue->words[buffer])
        return LINSWEEP_OK;
    queue_release(queue, buffer);
    if (words < MODEST_WORDS)
        words += words / 2;
    if (words > queue_traits(queue)->largest_buffer / sizeof(Word))
        return FAIL_NO_MEMORY(error);
    linsweep_status status = queue->device->backend->allocate(queue, buffer, words * sizeof(Word), error);
    if (status == LINSWEEP_OK)
        queue->words[buffer] = words;
    return status;
}

void queue_release(Queue *queue, Buffer buffer) {
    if (queue->words[buffer])
        queue->device->backend->release(queue, buffer);
    queue->words[buffer] = 0;
}

linsweep_status queue_write(Queue *queue, Buffer buffer, const void *words, size_t count,
                            linsweep_error *error) {
    linsweep_status status = queue_reserve(queue, buffer, count, error);
    if (status != LINSWEEP_OK || !count)
        return status;
    return queue->device->backend->write(queue, buffer, words, count * sizeof(Word), error);
}

linsweep_status queue_launch(Queue *queue, Program program, size_t items, Word first, Word second,
                             linsweep_error *error) {
    return queue->device->backend->launch(queue, program, items, first, second, error);
}

linsweep_status queue_read(Queue *queue, Buffer buffer, size_t offset, void *words, size_t count,
                           linsweep_error *error) {
    if (!count)
        return LINSWEEP_OK;
    return queue->device->backend->read(queue, buffer, offset * sizeof(Word), words, count * sizeof(Word),
                                        error);
}
