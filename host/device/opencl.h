/* Shared by the files that call OpenCL. */
#ifndef DEVICE_OPENCL_H
#define DEVICE_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120

#include "base/array.h"
#include "device/backend.h"
#include "device/launch_guard.h"
#include "device/submitter.h"

#include <CL/cl.h>
#include <pthread.h>

/* A program that has been asked for. */
typedef struct Build {
    struct Build *next;
    Program key;
    SelfTest test;
    cl_program program; /* from when its test begins */
    LaunchGuard guard;
    bool is_over;
    linsweep_status status;
    linsweep_error error;
} Build;

typedef struct {
    Device device;
    size_t index, references;
    const linsweep_device_info *info;
    cl_device_id id;
    bool is_pocl;
    cl_context context; /* made for the first build */
    Submitter *submitter;

    pthread_mutex_t lock; /* of what follows */
    pthread_cond_t built;
    Build *builds; /* in the order in which they are done */
    pthread_t builder;
    bool has_builder, is_building, is_closing;
} OpenclDevice;

extern const Backend opencl_backend;

cl_device_id opencl_device_id(size_t index);
linsweep_status opencl_status(cl_int code, const Device *device, const char *doing, linsweep_error *error);

/* Makes a program from the cache or from its source. One from source is to be tested, and then stored. */
linsweep_status opencl_make_program(const OpenclDevice *device, Program key, cl_program *program,
                                    bool *is_fresh, linsweep_error *error);
void opencl_store_program(const OpenclDevice *device, Program key, cl_program program);

/* Of a program that is ready or under test. It lasts as long as the device. */
Build *opencl_build_of(OpenclDevice *device, Program key);
void opencl_end_builds(OpenclDevice *device); /* waits for the one in progress, and frees them all */

#endif
