/* The kernels built as C, run by the thread that launches them. */
#include "base/status.h"
#include "device/backend.h"

#include <stdlib.h>
#include <string.h>

/* The wide kernel's work-items run in turn, so a few are enough to exercise its strides. */
enum { HOST_CROWD = 4 };

_Thread_local size_t host_global_id, host_global_size;

typedef struct {
    Queue queue;
    Word *buffers[BUFFER_COUNT];
} HostQueue;

static Word **buffers_of(Queue *queue) { return ((HostQueue *)queue)->buffers; }

static linsweep_status open_queue(Device *device, Queue **queue, linsweep_error *error) {
    HostQueue *own = calloc(1, sizeof *own);
    if (!own)
        return FAIL_NO_MEMORY(error);
    *queue = (Queue *)own;
    (*queue)->device = device;
    return LINSWEEP_OK;
}

static void close_queue(Queue *queue) { free(queue); }

static linsweep_status load(Queue *queue, Program program, SelfTest test, linsweep_error *error) {
    (void)queue, (void)test;
    return program.set->host[program.many_slots] ? LINSWEEP_OK
                                                 : FAIL(error, LINSWEEP_BAD_USAGE, "this model needs OpenCL");
}

static linsweep_status allocate(Queue *queue, Buffer buffer, size_t bytes, linsweep_error *error) {
    buffers_of(queue)[buffer] = malloc(bytes);
    return buffers_of(queue)[buffer] ? LINSWEEP_OK : FAIL_NO_MEMORY(error);
}

static void release(Queue *queue, Buffer buffer) { free(buffers_of(queue)[buffer]); }

static linsweep_status copy_in(Queue *queue, Buffer buffer, const void *from, size_t bytes,
                               linsweep_error *error) {
    (void)error;
    memcpy(buffers_of(queue)[buffer], from, bytes);
    return LINSWEEP_OK;
}

static linsweep_status launch(Queue *queue, Program program, size_t items, Word first, Word second,
                              linsweep_error *error) {
    (void)error;
    Word **buffers = buffers_of(queue);
    host_global_size = items;
    for (host_global_id = 0; host_global_id < items; host_global_id++)
        program.set->host[program.many_slots]->run[program.kernel](
            buffers[BUFFER_INPUT], buffers[BUFFER_SPACE], buffers[BUFFER_CONTROL], first, second);
    return LINSWEEP_OK;
}

static linsweep_status copy_out(Queue *queue, Buffer buffer, size_t offset, void *to, size_t bytes,
                                linsweep_error *error) {
    (void)error;
    memcpy(to, (const char *)buffers_of(queue)[buffer] + offset, bytes);
    return LINSWEEP_OK;
}

Device *device_host(void) {
    static const Backend backend = {NULL,    open_queue, close_queue, load,    allocate,
                                    release, copy_in,    launch,      copy_out};
    static Device host = {&backend,
                          {.name = "host",
                           .is_host = true,
                           .units = 1,
                           .lane_group = 1,
                           .team = 1,
                           .crowd = HOST_CROWD,
                           .dense_cells = DENSE_CPU_CELLS,
                           .memory = UINT64_MAX,
                           .largest_buffer = UINT64_MAX}};
    return &host;
}
