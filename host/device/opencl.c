/* Contexts, queues, buffers and launches on an OpenCL device. */
#include "device/opencl.h"

#include "base/status.h"

#include <string.h>

enum {
    GPU_LANE_GROUP = 64,
    GPU_TEAM = 128,
    GPU_GROUPS_PER_UNIT = 4,
    CPU_TEAM = 4,
    CPU_GROUPS_PER_UNIT = 64,
    LEAST_STAGING_BYTES = 16 << 10,
    MOST_STAGING_BYTES = 8 << 20,
    STAGING_ALIGNMENT = 256,
};

linsweep_status opencl_status(cl_int code, const Device *device, const char *doing, linsweep_error *error) {
    if (code == CL_SUCCESS)
        return LINSWEEP_OK;
    bool no_room = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_HOST_MEMORY ||
                   code == CL_INVALID_BUFFER_SIZE;
    return FAIL(error, no_room ? LINSWEEP_NO_MEMORY : LINSWEEP_DEVICE_FAILED,
                "%s: %s while %s (OpenCL error %d)", device->traits.name,
                no_room ? "out of memory" : "the device failed", doing, code);
}

static void close_device(Device *device) {
    OpenclDevice *own = (OpenclDevice *)device;
    for (size_t i = 0; i < own->programs.count; i++)
        clReleaseProgram(own->programs.items[i].program);
    ARRAY_FREE(own->programs);
    if (own->context)
        clReleaseContext(own->context);
    pthread_mutex_destroy(&own->building);
    free(own);
}

static void drop_staging(OpenclQueue *own) {
    if (own->staging)
        clEnqueueUnmapMemObject(own->commands, own->pinned, own->staging, 0, NULL, NULL);
    clFinish(own->commands);
    if (own->pinned)
        clReleaseMemObject(own->pinned);
    own->pinned = NULL;
    own->staging = NULL;
    own->staging_bytes = own->staged = 0;
}

/* Pinning is slow, so the staging buffer grows only with what is copied. */
static cl_int grow_staging(OpenclQueue *own, size_t wanted) {
    size_t bytes = LEAST_STAGING_BYTES;
    while (bytes < MIN(wanted, (size_t)MOST_STAGING_BYTES))
        bytes *= 2;
    if (bytes <= own->staging_bytes)
        return CL_SUCCESS;
    drop_staging(own);
    cl_int code;
    own->pinned = clCreateBuffer(((OpenclDevice *)own->queue.device)->context, CL_MEM_ALLOC_HOST_PTR, bytes,
                                 NULL, &code);
    if (code == CL_SUCCESS)
        own->staging = clEnqueueMapBuffer(own->commands, own->pinned, CL_TRUE, CL_MAP_WRITE, 0, bytes, 0,
                                          NULL, NULL, &code);
    own->staging_bytes = code == CL_SUCCESS ? bytes : 0;
    return code;
}

static void close_queue(Queue *queue) {
    OpenclQueue *own = (OpenclQueue *)queue;
    if (own->commands) {
        drop_staging(own);
        clReleaseCommandQueue(own->commands);
    }
    for (size_t i = 0; i < own->kernels.count; i++)
        clReleaseKernel(own->kernels.items[i].kernel);
    ARRAY_FREE(own->kernels);
    free(own);
}

static linsweep_status open_queue(Device *device, Queue **queue, linsweep_error *error) {
    const OpenclDevice *parent = (const OpenclDevice *)device;
    OpenclQueue *own = calloc(1, sizeof *own);
    if (!own)
        return FAIL_NO_MEMORY(error);
    own->queue.device = device;
    cl_int code;
    own->commands = clCreateCommandQueue(parent->context, parent->id, 0, &code);
    if (code == CL_SUCCESS)
        *queue = &own->queue;
    else
        close_queue(&own->queue);
    return opencl_status(code, device, "opening a queue", error);
}

static linsweep_status allocate(Queue *queue, Buffer buffer, size_t bytes, linsweep_error *error) {
    /* Asking a CPU device for host memory makes it allocate now, when it can still report a failure. */
    cl_mem_flags flags = CL_MEM_READ_WRITE | (queue_traits(queue)->is_parallel ? 0 : CL_MEM_ALLOC_HOST_PTR);
    cl_int code;
    ((OpenclQueue *)queue)->buffers[buffer] =
        clCreateBuffer(((OpenclDevice *)queue->device)->context, flags, bytes, NULL, &code);
    return opencl_status(code == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : code, queue->device,
                         "allocating a buffer", error);
}

static void release(Queue *queue, Buffer buffer) {
    OpenclQueue *own = (OpenclQueue *)queue;
    clFinish(own->commands);
    clReleaseMemObject(own->buffers[buffer]);
    own->buffers[buffer] = NULL;
}

/* After a failure nothing may still be reading the caller's memory. */
static linsweep_status conclude(OpenclQueue *own, cl_int code, const char *doing, linsweep_error *error) {
    if (code != CL_SUCCESS)
        clFinish(own->commands);
    return opencl_status(code, own->queue.device, doing, error);
}

static linsweep_status copy_in(Queue *queue, Buffer buffer, const void *from, size_t bytes,
                               linsweep_error *error) {
    OpenclQueue *own = (OpenclQueue *)queue;
    cl_int code = queue_traits(queue)->is_parallel ? grow_staging(own, bytes) : CL_SUCCESS;
    for (size_t done = 0, size; done < bytes && code == CL_SUCCESS; done += size) {
        const void *source = (const char *)from + done;
        size = bytes - done;
        if (own->staging) {
            if (own->staged == own->staging_bytes) {
                clFinish(own->commands);
                own->staged = 0;
            }
            size = MIN(size, own->staging_bytes - own->staged);
            source = memcpy(own->staging + own->staged, source, size);
            own->staged += (size + STAGING_ALIGNMENT - 1) / STAGING_ALIGNMENT * STAGING_ALIGNMENT;
        }
        code = clEnqueueWriteBuffer(own->commands, own->buffers[buffer], CL_FALSE, done, size, source, 0,
                                    NULL, NULL);
    }
    return conclude(own, code, "copying to it", error);
}

static size_t group_size(const DeviceTraits *traits, Kernel kernel) {
    if (kernel == KERNEL_ADVANCE || kernel == KERNEL_REPLAY)
        return 1;
    return kernel == KERNEL_GROUP ? traits->team : traits->lane_group;
}

static linsweep_status launch(Queue *queue, Program program, size_t items, Word first, Word second,
                              linsweep_error *error) {
    OpenclQueue *own = (OpenclQueue *)queue;
    cl_kernel kernel = opencl_kernel(own, program);
    const Word numbers[] = {first, second};
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < BUFFER_COUNT + LENGTH(numbers) && code == CL_SUCCESS; i++)
        code = i < BUFFER_COUNT ? clSetKernelArg(kernel, i, sizeof(cl_mem), (const void *)&own->buffers[i])
                                : clSetKernelArg(kernel, i, sizeof(Word), &numbers[i - BUFFER_COUNT]);
    size_t local = group_size(queue_traits(queue), program.kernel);
    size_t global = (items + local - 1) / local * local;
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(own->commands, kernel, 1, NULL, &global, &local, 0, NULL, NULL);
    return conclude(own, code, "launching a kernel", error);
}

static linsweep_status copy_out(Queue *queue, Buffer buffer, size_t offset, void *to, size_t bytes,
                                linsweep_error *error) {
    OpenclQueue *own = (OpenclQueue *)queue;
    cl_int code =
        clEnqueueReadBuffer(own->commands, own->buffers[buffer], CL_TRUE, offset, bytes, to, 0, NULL, NULL);
    own->staged = 0;
    return conclude(own, code, "running a kernel", error);
}

static DeviceTraits read_traits(const linsweep_device_info *info, cl_device_id id) {
    size_t largest_group = 1;
    cl_ulong largest_buffer = 0;
    clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof largest_group, &largest_group, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest_buffer, &largest_buffer, NULL);
    bool parallel = strcmp(info->kind, "cpu") != 0;
    uint32_t lane_group = (uint32_t)MIN(largest_group, parallel ? (size_t)GPU_LANE_GROUP : 1);
    return (DeviceTraits){
        .name = info->name,
        .is_parallel = parallel,
        .units = info->compute_units,
        .lane_group = lane_group,
        .team = (uint32_t)MIN(largest_group, (size_t)(parallel ? GPU_TEAM : CPU_TEAM)),
        .crowd = info->compute_units * lane_group * (parallel ? GPU_GROUPS_PER_UNIT : CPU_GROUPS_PER_UNIT),
        .dense_cells = parallel ? DENSE_GPU_CELLS : DENSE_CPU_CELLS,
        .memory = info->memory,
        .largest_buffer = largest_buffer,
    };
}

linsweep_status device_open(size_t index, Device **device, linsweep_error *error) {
    static const Backend backend = {close_device, open_queue, close_queue, opencl_load, allocate,
                                    release,      copy_in,    launch,      copy_out};
    OpenclDevice *own = calloc(1, sizeof *own);
    if (!own)
        return FAIL_NO_MEMORY(error);
    own->info = linsweep_device_at(index);
    own->id = opencl_device_id(index);
    own->device = (Device){&backend, read_traits(own->info, own->id)};
    pthread_mutex_init(&own->building, NULL);
    cl_int code;
    own->context = clCreateContext(NULL, 1, &own->id, NULL, NULL, &code);
    linsweep_status status = opencl_status(code, &own->device, "starting", error);
    if (status == LINSWEEP_OK)
        *device = &own->device;
    else
        close_device(&own->device);
    return status;
}
