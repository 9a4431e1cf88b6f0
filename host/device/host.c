/* The kernels built as C, run by the thread that launches them and by any idle cores. */
#include "base/status.h"
#include "columns/layout.h"
#include "device/backend.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

_Thread_local size_t host_global_id;

typedef struct {
    Queue queue;
    Word *buffers[BUFFER_COUNT];
} HostQueue;

static Word **buffers_of(Queue *queue) { return ((HostQueue *)queue)->buffers; }

Word *queue_host_buffer(Queue *queue, BufferKind buffer) {
    assert(queue_traits(queue)->is_host);
    return buffers_of(queue)[buffer];
}

static linsweep_status open_queue(Device *device, Queue **queue, linsweep_error *error) {
    HostQueue *own = calloc(1, sizeof *own);
    if (!own)
        return FAIL_NO_MEMORY(error);
    *queue = (Queue *)own;
    (*queue)->device = device;
    return LINSWEEP_OK;
}

static void close_queue(Queue *queue) { free(queue); }

static void allocate(Queue *queue, BufferKind buffer, size_t bytes) {
    buffers_of(queue)[buffer] = malloc(bytes);
    if (!buffers_of(queue)[buffer])
        queue->status = FAIL_NO_MEMORY(&queue->error);
}

static void release(Queue *queue, BufferKind buffer) { free(buffers_of(queue)[buffer]); }

static void copy_in(Queue *queue, BufferKind buffer, size_t offset, const void *from, size_t bytes) {
    char *to = (char *)buffers_of(queue)[buffer] + offset;
    if (from)
        memcpy(to, from, bytes);
    else
        memset(to, 0, bytes);
}

static void copy_out(Queue *queue, BufferKind buffer, size_t offset, void *to, size_t bytes) {
    memcpy(to, (const char *)buffers_of(queue)[buffer] + offset, bytes);
}

typedef struct {
    HostKernel kernel;
    Word **buffers;
    const Word *arguments;
} HostLaunch;

static void run_items(void *context, size_t first, size_t end) {
    const HostLaunch *launch = context;
    for (host_global_id = first; host_global_id < end; host_global_id++)
        launch->kernel(launch->buffers[BUFFER_INPUT], launch->buffers[BUFFER_SPACE],
                       launch->buffers[BUFFER_CONTROL], launch->arguments[0], launch->arguments[1],
                       launch->arguments[2]);
}

static void launch_kernel(Queue *queue, Program program, Kernel kernel, size_t items, size_t group,
                          const Word arguments[3]) {
    (void)group;
    const HostKernels *kernels = program.set->host[program.many_slots];
    assert(kernels && kernels->run[kernel]);
    HostLaunch launch = {kernels->run[kernel], buffers_of(queue), arguments};
    cores_parallel_for(queue->cores, items, program.kind == PROGRAM_WIDE, run_items, &launch);
}

/* Commands run as they are given, so there is never anything to wait for. */
static bool poll_queue(Queue *queue) {
    (void)queue;
    return true;
}

static void await_queue(Queue *queue) { (void)queue; }

Device *device_host(void) {
    static const Backend backend = {open_queue,    close_queue, allocate,   release,    copy_in,
                                    launch_kernel, copy_out,    poll_queue, await_queue};
    static Device host = {&backend,
                          {.name = "host",
                           .is_host = true,
                           .units = 1,
                           .lane_group = 1,
                           .sweep_group = 1,
                           .small_sweep_group = 1,
                           .bitmap_cells = BITMAP_CPU_CELLS,
                           .memory = UINT64_MAX,
                           .largest_buffer = UINT64_MAX}};
    return &host;
}
