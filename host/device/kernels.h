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

/* The Step of kernels/model.h. */
typedef struct {
    Action action;
    Word *state, *progress;
    const Word *pool;
    Word choice;
    Word object; /* this and the next are only for steps that a search supplies itself */
    void *context;
} HostStep;

/* A model's step and the hooks of kernels/hooks.cl, for searches on the host. A hook that the model does not
 * define is NULL. */
typedef struct {
    StepResult (*take)(const HostStep *step);
    Word (*choices)(const HostStep *step);
    bool (*glances)(const HostStep *step);
    bool (*serves)(const HostStep *step, const Action *other);
    bool (*dooms)(const HostStep *step, const Action *other);
} HostSteps;

/* All the kernels for one model. An OpenCL program's text is prelude_source, `model` and `search`, in that
 * order. */
typedef struct KernelSet {
    const char *model, *search; /* `model` is NULL if only the host can run it */
    const HostKernels *host[2]; /* indexed by `many_slots`; NULL for a user's model */
    const HostSteps *steps;     /* NULL for a user's model */
} KernelSet;

extern const char prelude_source[], search_source[];
extern const char before_user_source[], after_user_source[];

/* Every name that a user's model declares starts with this in the program's text, and no other does. */
#define OWN_PREFIX "linsweep_own_"

/* Each model declares its own set: kernels/models/FOLDER/NAME.cl becomes kernels_NAME. */
extern const KernelSet kernels_columns;

#endif
