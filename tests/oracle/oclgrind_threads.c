/* Oclgrind expects one thread: all queues share unlocked tables of commands, and all programs one compiler.
 * Linked in with --wrap, this makes the calls that use those take turns. Its check for uninitialised values
 * also needs each such thread to have made a context. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void enter(void) {
    static _Thread_local cl_context own;
    pthread_mutex_lock(&lock);
    if (!own)
        own = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
}

#define SERIALIZED(Result, function, parameters, arguments)                                                  \
    Result __real_##function parameters;                                                                     \
    Result __wrap_##function parameters {                                                                    \
        enter();                                                                                             \
        Result result = __real_##function arguments;                                                         \
        pthread_mutex_unlock(&lock);                                                                         \
        return result;                                                                                       \
    }

SERIALIZED(cl_int, clFinish, (cl_command_queue queue), (queue))
SERIALIZED(cl_int, clFlush, (cl_command_queue queue), (queue))
SERIALIZED(cl_mem, clCreateBuffer,
           (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code),
           (context, flags, size, host, code))
SERIALIZED(void *, clEnqueueMapBuffer,
           (cl_command_queue queue, cl_mem memory, cl_bool blocks, cl_map_flags flags, size_t offset,
            size_t size, cl_uint count, const cl_event *awaited, cl_event *event, cl_int *code),
           (queue, memory, blocks, flags, offset, size, count, awaited, event, code))
SERIALIZED(cl_int, clEnqueueUnmapMemObject,
           (cl_command_queue queue, cl_mem memory, void *mapped, cl_uint count, const cl_event *awaited,
            cl_event *event),
           (queue, memory, mapped, count, awaited, event))
SERIALIZED(cl_int, clEnqueueReadBuffer,
           (cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset, size_t size, void *to,
            cl_uint count, const cl_event *awaited, cl_event *event),
           (queue, memory, blocks, offset, size, to, count, awaited, event))
SERIALIZED(cl_int, clEnqueueWriteBuffer,
           (cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset, size_t size,
            const void *from, cl_uint count, const cl_event *awaited, cl_event *event),
           (queue, memory, blocks, offset, size, from, count, awaited, event))
SERIALIZED(cl_int, clEnqueueFillBuffer,
           (cl_command_queue queue, cl_mem memory, const void *pattern, size_t pattern_size, size_t offset,
            size_t size, cl_uint count, const cl_event *awaited, cl_event *event),
           (queue, memory, pattern, pattern_size, offset, size, count, awaited, event))
SERIALIZED(cl_int, clEnqueueNDRangeKernel,
           (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
            const size_t *items, const size_t *group, cl_uint count, const cl_event *awaited,
            cl_event *event),
           (queue, kernel, dimensions, offset, items, group, count, awaited, event))
SERIALIZED(cl_int, clWaitForEvents, (cl_uint count, const cl_event *events), (count, events))
SERIALIZED(cl_int, clReleaseCommandQueue, (cl_command_queue queue), (queue))
SERIALIZED(cl_program, clCreateProgramWithBinary,
           (cl_context context, cl_uint count, const cl_device_id *devices, const size_t *sizes,
            const unsigned char **binaries, cl_int *codes, cl_int *code),
           (context, count, devices, sizes, binaries, codes, code))
SERIALIZED(cl_int, clBuildProgram,
           (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
            void (*notify)(cl_program, void *), void *data),
           (program, count, devices, options, notify, data))
SERIALIZED(cl_kernel, clCreateKernel, (cl_program program, const char *name, cl_int *code),
           (program, name, code))

/* Buffers are never released, because the check for uninitialised values would go on using a released
 * buffer's size for the next buffer that gets its number. */
cl_int __wrap_clReleaseMemObject(cl_mem memory) {
    (void)memory;
    return CL_SUCCESS;
}
