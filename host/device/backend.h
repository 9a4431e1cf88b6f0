/* What the host and OpenCL each provide behind device.h. */
#ifndef DEVICE_BACKEND_H
#define DEVICE_BACKEND_H

#include "device/device.h"

/* Sizes and offsets are in bytes. A command is given only to a queue that has not failed since its last wait,
 * and reports its own failure in the queue. */
typedef struct {
    linsweep_status (*open)(Device *, Queue **, linsweep_error *);
    void (*close)(Queue *);
    void (*allocate)(Queue *, BufferKind, size_t bytes);
    void (*release)(Queue *, BufferKind);
    void (*write)(Queue *, BufferKind, size_t offset, const void *from, size_t bytes); /* NULL writes zeros */
    void (*launch)(Queue *, Program, Kernel, size_t items, size_t group, const Word arguments[3]);
    void (*read)(Queue *, BufferKind, size_t offset, void *to, size_t bytes);
    bool (*poll)(Queue *);
    void (*wait)(Queue *);
} Backend;

/* Each backend's own device and queue have these as their first members. */

struct Device {
    const Backend *backend;
    DeviceTraits traits;
};

struct Queue {
    Device *device;
    Cores *cores;
    size_t words[BUFFER_COUNT]; /* the size of each buffer, or 0 if there is none */
    linsweep_status status;     /* the first failure since the last wait */
    linsweep_error error;
};

/* The kernels that a kind of program runs, in order. */
typedef struct {
    Kernel first, last;
    const char *macro; /* the source has those kernels only if this is defined */
} ProgramKernels;

extern const ProgramKernels program_kernels[PROGRAM_KIND_COUNT];

#endif
