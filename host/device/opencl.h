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
    cl_program program; /* set before its test, which launches it */
    LaunchGuard guard;
    bool is_over; /* the two fields below are final */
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
    bool has_builder; /* there is a thread to join */
    bool is_building; /* that thread has not yet run out of work */
    bool is_closing;
} OpenclDevice;

extern const Backend opencl_backend;

cl_device_id opencl_device_id(size_t index);
linsweep_status opencl_status(cl_int code, const Device *device, const char *doing, linsweep_error *error);

/* Makes a program from the cache, or else from its source. In that case it sets `*is_fresh`, and the caller
 * is to test the program and then store it. */
linsweep_status opencl_make_program(const OpenclDevice *device, Program key, cl_program *program,
                                    bool *is_fresh, linsweep_error *error);
void opencl_store_program(const OpenclDevice *device, Program key, cl_program program);

/* The program must be ready or under test. The build lasts as long as the device. */
Build *opencl_build_of(OpenclDevice *device, Program key);
void opencl_end_builds(OpenclDevice *device); /* waits for the one in progress, and frees them all */

#endif
