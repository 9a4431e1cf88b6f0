/* Preloaded in front of the OpenCL loader, this makes a device fail on cue.
 *
 *     FAULT="FUNCTION FIRST LAST CODE"
 *
 * Calls number FIRST to LAST of FUNCTION, counted from 1, do nothing and give CODE. With a CODE of 0 the
 * device lies about having worked. The file named by FAULT_MARK is created when the first call is spoilt. */
#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static bool fails(const char *function, cl_int *code) {
    static atomic_long calls;
    char *fault = getenv("FAULT");
    const char *mark = getenv("FAULT_MARK");
    if (!fault || !mark || strncmp(fault, function, strlen(function)) != 0)
        return false;
    fault += strlen(function);
    long first = strtol(fault, &fault, 10), last = strtol(fault, &fault, 10), call = ++calls;
    if (call < first || call > last)
        return false;
    if (code)
        *code = (cl_int)strtol(fault, NULL, 10);
    close(creat(mark, DEFFILEMODE));
    return true;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
    return fails(__func__, errcode_ret) ? NULL
                                        : REAL(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
}

#define AWAITING cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event
#define AWAITED num_events_in_wait_list, event_wait_list, event

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void *ptr, AWAITING) {
    cl_int code;
    if (fails(__func__, &code))
        return code;
    return REAL(clEnqueueWriteBuffer)(command_queue, buffer, blocking_write, offset, size, ptr, AWAITED);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, AWAITING) {
    cl_int code;
    if (fails(__func__, &code))
        return code;
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                                        local_work_size, AWAITED);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, AWAITING) {
    cl_int code;
    if (fails(__func__, &code))
        return code;
    return REAL(clEnqueueReadBuffer)(command_queue, buffer, blocking_read, offset, size, ptr, AWAITED);
}
