/* What the host and OpenCL each provide behind device.h. */
#ifndef DEVICE_BACKEND_H
#define DEVICE_BACKEND_H

#include "device/device.h"

typedef struct {
    void (*close_device)(Device *);
    linsweep_status (*open)(Device *, Queue **, linsweep_error *);
    void (*close)(Queue *);
    linsweep_status (*load)(Queue *, Program, SelfTest, linsweep_error *);
    linsweep_status (*allocate)(Queue *, Buffer, size_t bytes, linsweep_error *);
    void (*release)(Queue *, Buffer);
    linsweep_status (*write)(Queue *, Buffer, const void *, size_t bytes, linsweep_error *);
    linsweep_status (*launch)(Queue *, Program, size_t items, Word, Word, linsweep_error *);
    linsweep_status (*read)(Queue *, Buffer, size_t offset, void *, size_t bytes, linsweep_error *);
} Backend;

/* Each backend's own structures start with these. */

struct Device {
    const Backend *backend;
    DeviceTraits traits;
};

struct Queue {
    Device *device;
    size_t words[BUFFER_COUNT];
};

#endif
