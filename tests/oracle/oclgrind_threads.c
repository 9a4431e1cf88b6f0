/* Oclgrind expects one thread. Linked in with --wrap, this lets the calls that run commands or change its
 * memory take turns. Its check for uninitialised values also needs each such thread to have made a context.
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <pthread.h>

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static void begin_turn(void) {
    static _Thread_local cl_context own;
    pthread_mutex_lock(&turn);
    if (!own)
        own = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
}

#define IN_TURN(Result, function, parameters, arguments)                                                     \
    Result __real_##function parameters;                                                                     \
    Result __wrap_##function parameters {                                                                    \
        begin_turn();                                                                                        \
        Result result = __real_##function arguments;                                                         \
        pthread_mutex_unlock(&turn);                                                                         \
        return result;                                                                                       \
    }

IN_TURN(cl_int, clFinish, (cl_command_queue queue), (queue))
IN_TURN(cl_int, clFlush, (cl_command_queue queue), (queue))
IN_TURN(cl_mem, clCreateBuffer,
        (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code),
        (context, flags, size, host, code))
IN_TURN(void *, clEnqueueMapBuffer,
        (cl_command_queue queue, cl_mem memory, cl_bool blocks, cl_map_flags flags, size_t offset,
         size_t size, cl_uint count, const cl_event *awaited, cl_event *event, cl_int *code),
        (queue, memory, blocks, flags, offset, size, count, awaited, event, code))

/* That check goes on using a released buffer's size for the next one that gets its number. */
cl_int __wrap_clReleaseMemObject(cl_mem memory) {
    (void)memory;
    return CL_SUCCESS;
}
