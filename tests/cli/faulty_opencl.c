/* Preloaded in front of the OpenCL loader, this makes a device misbehave on cue.
 *
 *     FAULT="FUNCTION FIRST LAST CODE"
 *
 * Calls number FIRST to LAST of FUNCTION, counted from 1, do nothing and give CODE, if that is an OpenCL
 * error. The other codes are those of InjectedFault. The file named by FAULT_MARK is created when the first
 * call is affected.
 *
 *     DISGUISE=gpu     the device says that it is a GPU
 *     DISGUISE=old     the same, and it lacks OpenCL C 1.2
 *     DISGUISE=twice   a GPU that two platforms list
 *
 * The file named by LAUNCH_MARK is created at the first launch. Memory that is freed while a write may still
 * be reading it ends the process with status 6. */
#define CL_TARGET_OPENCL_VERSION 120
#pragma GCC visibility push(default)
#include <CL/cl.h>
#pragma GCC visibility pop

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

typedef enum {
    DO_NOTHING,              /* reports success, and gives no event */
    DO_NOTHING_BUT_COMPLETE, /* reports success, with an event that completes */
    END_IN_ERROR,            /* only the event tells */
    HANG,
    EXIT_AS_INVALID,
    ABORT,
    INTERRUPT, /* the call goes ahead, after a SIGTERM */
} InjectedFault;

static void make_mark(const char *variable) {
    const char *path = getenv(variable);
    if (path)
        close(creat(path, DEFFILEMODE));
}

/* Whether the call is to do nothing. */
static bool fails(const char *function, cl_int *code) {
    static atomic_long calls;
    char *fault = getenv("FAULT");
    if (!fault || strncmp(fault, function, strlen(function)) != 0)
        return false;
    fault += strlen(function);
    long first = strtol(fault, &fault, 10), last = strtol(fault, &fault, 10), call = ++calls;
    if (call < first || call > last)
        return false;
    *code = (cl_int)strtol(fault, NULL, 10);
    make_mark("FAULT_MARK");
    while (*code == HANG)
        pause();
    if (*code == EXIT_AS_INVALID)
        exit(1);
    if (*code == ABORT)
        abort();
    if (*code == INTERRUPT && kill(getpid(), SIGTERM) == 0)
        usleep(50000);
    return *code != INTERRUPT;
}

/* What a command that does nothing returns. */
static cl_int pretend(cl_command_queue queue, cl_int code, cl_event *event) {
    cl_context context;
    if (code == DO_NOTHING_BUT_COMPLETE)
        return clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
    if (code == END_IN_ERROR && event) {
        clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
        *event = clCreateUserEvent(context, NULL);
        clSetUserEventStatus(*event, CL_OUT_OF_RESOURCES);
    }
    return code < 0 ? code : CL_SUCCESS;
}

/* ---- Disguises ---- */

static bool is_disguised(const char *as) {
    const char *disguise = getenv("DISGUISE");
    return disguise && (!as || strcmp(disguise, as) == 0);
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    cl_int code;
    if (fails(__func__, &code))
        return code;
    code = REAL(clGetPlatformIDs)(num_entries, platforms, num_platforms);
    if (is_disguised("twice") && platforms && num_platforms && *num_platforms < num_entries)
        platforms[(*num_platforms)++] = platforms[0];
    return code;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    cl_int code =
        REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (is_disguised(NULL) && param_value && param_name == CL_DEVICE_TYPE)
        *(cl_device_type *)param_value = CL_DEVICE_TYPE_GPU;
    return code;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, void (*pfn_notify)(cl_program, void *), void *user_data) {
    cl_int code = CL_INVALID_BUILD_OPTIONS;
    if (is_disguised("old"))
        make_mark("FAULT_MARK");
    if (is_disguised("old") || fails(__func__, &code))
        return code;
    return REAL(clBuildProgram)(program, num_devices, device_list, options, pfn_notify, user_data);
}

/* ---- Commands ---- */

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
    return fails(__func__, errcode_ret) ? NULL
                                        : REAL(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
}

#define AWAITING cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event
#define AWAITED num_events_in_wait_list, event_wait_list, event

/* The sources of the writes that this thread has queued since it last waited. */
enum { MOST_SOURCES = 16 };
static _Thread_local __attribute__((tls_model("initial-exec"))) struct {
    const void *items[MOST_SOURCES];
    size_t count;
} sources;

cl_int clFinish(cl_command_queue command_queue) {
    sources.count = 0;
    return REAL(clFinish)(command_queue);
}

#ifndef WITH_SANITIZER /* which has a free of its own */
extern void __libc_free(void *memory);

__attribute__((visibility("default"))) void free(void *ptr) {
    for (size_t i = 0; ptr && i < sources.count; i++)
        if (sources.items[i] == ptr)
            _exit(SIGABRT);
    __libc_free(ptr);
}
#endif

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void *ptr, AWAITING) {
    cl_int code;
    if (fails(__func__, &code))
        return pretend(command_queue, code, event);
    if (!blocking_write && sources.count < MOST_SOURCES)
        sources.items[sources.count++] = ptr;
    return REAL(clEnqueueWriteBuffer)(command_queue, buffer, blocking_write, offset, size, ptr, AWAITED);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, AWAITING) {
    cl_int code;
    make_mark("LAUNCH_MARK");
    if (fails(__func__, &code))
        return pretend(command_queue, code, event);
    return REAL(clEnqueueNDRangeKernel)(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                                        local_work_size, AWAITED);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, AWAITING) {
    cl_int code;
    if (fails(__func__, &code))
        return pretend(command_queue, code, event);
    return REAL(clEnqueueReadBuffer)(command_queue, buffer, blocking_read, offset, size, ptr, AWAITED);
}
