/* Queues, buffers and launches on an OpenCL device. A driver can accept a command and never run it, and then
 * only the command's event says so. So every command has one, and a wait looks at them all. */
#include "base/status.h"
#include "device/opencl.h"

#include <assert.h>

static const char *const kernel_names[KERNEL_COUNT] = {
    [KERNEL_SCAN] = "scan_columns",     [KERNEL_BITMAP] = "check_by_bitmap", [KERNEL_LIST] = "check_by_list",
    [KERNEL_LANE] = "sweep_lane",       [KERNEL_GROUP] = "sweep_group",      [KERNEL_WIDE] = "sweep_wide",
    [KERNEL_PROMOTE] = "sweep_promote", [KERNEL_ADVANCE] = "sweep_advance",  [KERNEL_REPLAY] = "replay",
};

typedef struct {
    Program program;
    Kernel name;
    cl_kernel kernel;
    LaunchGuard *guard; /* or NULL, if the device needs none */
} LoadedKernel;

typedef struct {
    cl_event event;
    const char *doing; /* completes "the device failed while ..." */
} QueuedCommand;

typedef struct {
    Queue queue;
    cl_command_queue handle;
    cl_mem buffers[BUFFER_COUNT];
    cl_mem pinned;
    void *mapped;
    ARRAY(LoadedKernel) kernels;
    ARRAY(QueuedCommand) commands; /* since the last wait */
} OpenclQueue;

linsweep_status opencl_status(cl_int code, const Device *device, const char *doing, linsweep_error *error) {
    if (code == CL_SUCCESS)
        return LINSWEEP_OK;
    bool lacks_memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY ||
                        code == CL_INVALID_BUFFER_SIZE;
    return FAIL(error, lacks_memory ? LINSWEEP_NO_MEMORY : LINSWEEP_DEVICE_FAILED,
                "%s: %s while %s (OpenCL error %d)", device->traits.name,
                lacks_memory ? "out of memory" : "the device failed", doing, code);
}

static cl_context context_of(const Queue *queue) { return ((const OpenclDevice *)queue->device)->context; }

static void note_outcome(Queue *queue, cl_int code, const char *doing) {
    if (queue->status == LINSWEEP_OK)
        queue->status = opencl_status(code, queue->device, doing, &queue->error);
}

/* Returns where the next command is to put its event. NULL without memory, and then the command must not be
 * given. */
static cl_event *next_event(OpenclQueue *own, const char *doing) {
    if (ARRAY_PUSH(own->commands, (QueuedCommand){NULL, doing}))
        return &own->commands.items[own->commands.count - 1].event;
    note_outcome(&own->queue, CL_OUT_OF_HOST_MEMORY, doing);
    return NULL;
}

/* A driver that reports success but gives no event has not taken the command. */
static void note_enqueued(OpenclQueue *own, cl_int code) {
    QueuedCommand last = own->commands.items[own->commands.count - 1];
    if (code != CL_SUCCESS || !last.event) {
        own->commands.count--;
        note_outcome(&own->queue, code == CL_SUCCESS ? CL_INVALID_EVENT : code, last.doing);
    }
}

/* Negative after a failure, and positive until the command ends. */
static cl_int state_of(cl_event event) {
    cl_int state = CL_INVALID_EVENT;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state;
}

static bool poll_queue(Queue *queue) {
    OpenclQueue *own = (OpenclQueue *)queue;
    note_outcome(queue, clFlush(own->handle), "starting its commands");
    return queue->status != LINSWEEP_OK || !own->commands.count ||
           state_of(own->commands.items[own->commands.count - 1].event) <= CL_COMPLETE;
}

static void await_queue(Queue *queue) {
    OpenclQueue *own = (OpenclQueue *)queue;
    cl_int finished = clFinish(own->handle);
    for (const QueuedCommand *command = own->commands.items; own->commands.count;
         own->commands.count--, command++) {
        /* An event's state can lag behind the end of its queue. */
        if (state_of(command->event) > CL_COMPLETE && finished == CL_SUCCESS)
            clWaitForEvents(1, &command->event);
        cl_int state = state_of(command->event);
        note_outcome(queue, state > CL_COMPLETE ? CL_INVALID_EVENT : state, command->doing);
        clReleaseEvent(command->event);
    }
    note_outcome(queue, finished, "finishing its commands");
}

static linsweep_status open_queue(Device *device, Queue **queue, linsweep_error *error) {
    const OpenclDevice *parent = (const OpenclDevice *)device;
    OpenclQueue *own = calloc(1, sizeof *own);
    if (!own)
        return FAIL_NO_MEMORY(error);
    own->queue.device = device;
    cl_int code;
    own->handle = clCreateCommandQueue(parent->context, parent->id, 0, &code);
    if (code == CL_SUCCESS)
        *queue = &own->queue;
    else
        free(own);
    return opencl_status(code, device, "opening a queue", error);
}

static void close_queue(Queue *queue) {
    OpenclQueue *own = (OpenclQueue *)queue;
    if (own->mapped) {
        clEnqueueUnmapMemObject(own->handle, own->pinned, own->mapped, 0, NULL, NULL);
        clFinish(own->handle);
    }
    if (own->pinned)
        clReleaseMemObject(own->pinned);
    for (size_t i = 0; i < own->kernels.count; i++) {
        if (own->kernels.items[i].guard)
            guard_remove_queue(own->kernels.items[i].guard, own->handle);
        clReleaseKernel(own->kernels.items[i].kernel);
    }
    clReleaseCommandQueue(own->handle);
    ARRAY_FREE(own->kernels);
    ARRAY_FREE(own->commands);
    free(own);
}

linsweep_status queue_pin(Queue *queue, size_t words, Word **memory, linsweep_error *error) {
    OpenclQueue *own = (OpenclQueue *)queue;
    assert(!own->pinned);
    cl_int code;
    own->pinned = clCreateBuffer(context_of(queue), CL_MEM_ALLOC_HOST_PTR, words * sizeof(Word), NULL, &code);
    note_outcome(queue, code, "pinning memory");
    cl_event *event = code == CL_SUCCESS ? next_event(own, "pinning memory") : NULL;
    if (event) {
        own->mapped = clEnqueueMapBuffer(own->handle, own->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                         words * sizeof(Word), 0, NULL, event, &code);
        note_enqueued(own, code);
    }
    *memory = own->mapped;
    return queue_wait(queue, error);
}

static void allocate(Queue *queue, BufferKind buffer, size_t bytes) {
    /* Asking a CPU device for host memory makes it allocate now, when it can still report a failure. */
    cl_mem_flags flags = CL_MEM_READ_WRITE | (queue_traits(queue)->is_parallel ? 0 : CL_MEM_ALLOC_HOST_PTR);
    cl_int code;
    ((OpenclQueue *)queue)->buffers[buffer] = clCreateBuffer(context_of(queue), flags, bytes, NULL, &code);
    note_outcome(queue, code == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : code,
                 "allocating a buffer");
}

static void release(Queue *queue, BufferKind buffer) {
    OpenclQueue *own = (OpenclQueue *)queue;
    clReleaseMemObject(own->buffers[buffer]);
    own->buffers[buffer] = NULL;
}

static void copy_in(Queue *queue, BufferKind buffer, size_t offset, const void *from, size_t bytes) {
    static const Word zero = 0;
    OpenclQueue *own = (OpenclQueue *)queue;
    cl_event *event = next_event(own, "copying to it");
    if (event && from)
        note_enqueued(own, clEnqueueWriteBuffer(own->handle, own->buffers[buffer], CL_FALSE, offset, bytes,
                                                from, 0, NULL, event));
    else if (event)
        note_enqueued(own, clEnqueueFillBuffer(own->handle, own->buffers[buffer], &zero, sizeof zero, offset,
                                               bytes, 0, NULL, event));
}

static void copy_out(Queue *queue, BufferKind buffer, size_t offset, void *to, size_t bytes) {
    OpenclQueue *own = (OpenclQueue *)queue;
    cl_event *event = next_event(own, "copying from it");
    if (event)
        note_enqueued(own, clEnqueueReadBuffer(own->handle, own->buffers[buffer], CL_FALSE, offset, bytes, to,
                                               0, NULL, event));
}

/* A cl_kernel holds its arguments, so threads cannot share one, and each queue creates its own. */
static LoadedKernel load_kernel(OpenclQueue *own, Program program, Kernel name) {
    for (size_t i = 0; i < own->kernels.count; i++)
        if (own->kernels.items[i].name == name && same_program(own->kernels.items[i].program, program))
            return own->kernels.items[i];
    OpenclDevice *device = (OpenclDevice *)own->queue.device;
    Build *build = opencl_build_of(device, program);
    assert(build && build->program);
    LoadedKernel loaded = {program, name, NULL, device->is_pocl ? &build->guard : NULL};
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    if (ARRAY_RESERVE(own->kernels, own->kernels.count + 1))
        loaded.kernel = clCreateKernel(build->program, kernel_names[name], &code);
    if (code == CL_SUCCESS && loaded.guard && !guard_add_queue(loaded.guard, own->handle)) {
        clReleaseKernel(loaded.kernel);
        code = CL_OUT_OF_HOST_MEMORY;
    }
    note_outcome(&own->queue, code, "loading a kernel");
    if (code == CL_SUCCESS)
        own->kernels.items[own->kernels.count++] = loaded;
    return loaded;
}

static void launch_kernel(Queue *queue, Program program, Kernel name, size_t items, size_t group,
                          const Word arguments[3]) {
    OpenclQueue *own = (OpenclQueue *)queue;
    LoadedKernel loaded = load_kernel(own, program, name);
    for (cl_uint i = 0; i < BUFFER_COUNT + 3 && queue->status == LINSWEEP_OK; i++)
        note_outcome(queue,
                     i < BUFFER_COUNT
                         ? clSetKernelArg(loaded.kernel, i, sizeof(cl_mem), (const void *)&own->buffers[i])
                         : clSetKernelArg(loaded.kernel, i, sizeof(Word), &arguments[i - BUFFER_COUNT]),
                     "launching a kernel");
    cl_event *event = queue->status == LINSWEEP_OK ? next_event(own, "running a kernel") : NULL;
    if (!event)
        return;
    if (loaded.guard)
        guard_begin_launch(loaded.guard, name, items);
    cl_int code = clEnqueueNDRangeKernel(own->handle, loaded.kernel, 1, NULL, &items, &group, 0, NULL, event);
    if (loaded.guard)
        guard_end_launch(loaded.guard, name, code == CL_SUCCESS ? items : 0, own->handle);
    note_enqueued(own, code);
}

const Backend opencl_backend = {open_queue,    close_queue, allocate,   release,    copy_in,
                                launch_kernel, copy_out,    poll_queue, await_queue};
