/* Shared by the files that call OpenCL. */
#ifndef DEVICE_OPENCL_H
#define DEVICE_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120

#include "base/array.h"
#include "device/backend.h"

#include <CL/cl.h>
#include <pthread.h>

typedef struct {
    Program key;
    cl_program program;
} BuiltProgram;

typedef struct {
    Device device;
    const linsweep_device_info *info;
    cl_device_id id;
    cl_context context;
    pthread_mutex_t building; /* guards `programs` */
    ARRAY(BuiltProgram) programs;
} OpenclDevice;

typedef struct {
    Program key;
    cl_kernel kernel;
} LoadedKernel;

typedef struct {
    Queue queue;
    cl_command_queue commands;
    cl_mem buffers[BUFFER_COUNT];
    cl_mem pinned;                /* on GPUs, which copy from it ten times as fast */
    char *staging;                /* where that is mapped */
    size_t staging_bytes, staged; /* bytes of it that queued writes may still be reading */
    ARRAY(LoadedKernel) kernels;
} OpenclQueue;

cl_device_id opencl_device_id(size_t index);
linsweep_status opencl_status(cl_int code, const Device *device, const char *doing, linsweep_error *error);
linsweep_status opencl_load(Queue *queue, Program program, SelfTest test, linsweep_error *error);
cl_kernel opencl_kernel(const OpenclQueue *queue, Program program); /* NULL unless it is loaded */

#endif
