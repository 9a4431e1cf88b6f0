/* The embedded kernels, as text and as host functions. cmake/Kernels.cmake defines these. */
#ifndef DEVICE_KERNELS_H
#define DEVICE_KERNELS_H

#include "layout.h"

#include <stddef.h>

typedef enum {
    KERNEL_SCAN,
    KERNEL_BITMAP,
    KERNEL_LIST,
    KERNEL_LANE,
    KERNEL_GROUP,
    KERNEL_WIDE,
    KERNEL_PROMOTE,
    KERNEL_ADVANCE,
    KERNEL_REPLAY,
    KERNEL_COUNT
} Kernel;

/* RecordHeader describes the arguments. */
typedef void (*HostKernel)(const Word *input, Word *space, Word *control, Word count, Word budget,
                           Word stamp);

typedef struct {
    HostKernel run[KERNEL_COUNT];
} HostKernels;

/* A program's text is the prelude, `model` and `search`. */
typedef struct {
    const char *model, *search;
    const HostKernels *host[2]; /* for few slots and for many; NULL in a user's model */
} KernelSet;

extern const char prelude_source[], search_source[], user_source[];

extern const KernelSet kernels_columns, kernels_register, kernels_register_unindexed, kernels_counter,
    kernels_kv, kernels_set, kernels_container, kernels_multi_register, kernels_snapshot_isolation,
    kernels_concurrent_queue, kernels_wr, kernels_wr_interval, kernels_wrr, kernels_wrr_interval,
    kernels_exchanger, kernels_exchanger_interval, kernels_exchanger_set;

#endif
