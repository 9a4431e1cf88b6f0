/* What the host and OpenCL each provide behind device.h. */
#ifndef DEVICE_BACKEND_H
#define DEVICE_BACKEND_H

#include "device/device.h"

/* Sizes and offsets are in bytes. A command is given only to a queue that has not failed since its last wait,
 * and reports its own failure in the queue. */
typedef struct {
    linsweep_status (*open)(Device *, Queue **, linsweep_error *);
    void (*close)(Queue *);
    void (*allocate)(Queue *, Buffer, size_t bytes);
    void (*release)(Queue *, Buffer);
    void (*write)(Queue *, Buffer, size_t offset, const void *from, size_t bytes); /* zeros, from NULL */
    void (*launch)(Queue *, Program, Kernel, size_t items, size_t group, const Word arguments[3]);
    void (*read)(Queue *, Buffer, size_t offset, void *to, size_t bytes);
    bool (*poll)(Queue *);
    void (*wait)(Queue *);
} Backend;

/* Each backend's own structures start with these. */

struct Device {
    const Backend *backend;
    DeviceTraits traits;
};

struct Queue {
    Device *device;
    Cores *cores;
    size_t words[BUFFER_COUNT];
    linsweep_status status; /* the first failure since the last wait */
    linsweep_error error;
};

typedef struct {
    Kernel first, last;
    const char *macro; /* that makes the source define them */
} ProgramKernels;

extern const ProgramKernels program_kernels[PROGRAM_KIND_COUNT];

#endif
