/* Opening an OpenCL device, and choosing its sizes from its limits. */
#include "base/clock.h"
#include "base/status.h"
#include "columns/layout.h"
#include "device/opencl.h"

#include <string.h>

enum { GPU_LANE_GROUP = 64, GPU_SWEEP_GROUP = 128, GPU_SMALL_SWEEP_GROUP = 32, CPU_SWEEP_GROUP = 4 };
/* Local memory that the bitmap kernel needs for each work-item besides its cells, rounded up. */
enum { BITMAP_OTHER_BYTES = 192 };

static pthread_mutex_t sharing =
    PTHREAD_MUTEX_INITIALIZER; /* guards this list, and every device's `references` */
static ARRAY(OpenclDevice *) shared;

static uint64_t bitmap_bytes(uint32_t group, uint32_t cells) {
    return group * (cells * sizeof(Bits) + BITMAP_OTHER_BYTES);
}

static DeviceTraits read_traits(const linsweep_device_info *info, cl_device_id id) {
    size_t largest_group = 1;
    cl_ulong largest_buffer = 0, local_bytes = 0;
    clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof largest_group, &largest_group, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest_buffer, &largest_buffer, NULL);
    clGetDeviceInfo(id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
    bool parallel = strcmp(info->kind, "cpu") != 0;
    uint32_t lane_group = (uint32_t)MIN(largest_group, parallel ? (size_t)GPU_LANE_GROUP : 1);
    uint32_t cells = parallel ? BITMAP_GPU_CELLS : BITMAP_CPU_CELLS;
    while (bitmap_bytes(lane_group, cells) > local_bytes && cells > BITMAP_LEAST_CELLS)
        cells /= 2;
    while (bitmap_bytes(lane_group, cells) > local_bytes && lane_group > 1)
        lane_group /= 2;
    return (DeviceTraits){
        .name = info->name,
        .is_parallel = parallel,
        .units = MAX(info->compute_units, 1U),
        .lane_group = lane_group,
        .sweep_group = (uint32_t)MIN(largest_group, (size_t)(parallel ? GPU_SWEEP_GROUP : CPU_SWEEP_GROUP)),
        .small_sweep_group =
            (uint32_t)MIN(largest_group, (size_t)(parallel ? GPU_SMALL_SWEEP_GROUP : CPU_SWEEP_GROUP)),
        .bitmap_cells = cells,
        .memory = info->memory,
        .largest_buffer = largest_buffer,
    };
}

static OpenclDevice *make_device(size_t index) {
    OpenclDevice *own = calloc(1, sizeof *own);
    if (!own)
        return NULL;
    own->index = index;
    own->info = linsweep_device_at(index);
    own->id = opencl_device_id(index);
    own->is_pocl = strcmp(own->info->platform, "Portable Computing Language") == 0;
    own->device = (Device){&opencl_backend, read_traits(own->info, own->id)};
    own->submitter = submitter_new(&own->device);
    if (!own->submitter) {
        free(own);
        return NULL;
    }
    pthread_mutex_init(&own->lock, NULL);
    clock_init_condition(&own->built);
    return own;
}

linsweep_status device_open(size_t index, bool is_shared, Device **device, linsweep_error *error) {
    OpenclDevice *own = NULL;
    pthread_mutex_lock(&sharing);
    for (size_t i = 0; is_shared && i < shared.count; i++)
        if (shared.items[i]->index == index)
            own = shared.items[i];
    if (!own && ARRAY_RESERVE(shared, shared.count + 1) && (own = make_device(index)) && is_shared)
        shared.items[shared.count++] = own;
    if (own)
        own->references++;
    pthread_mutex_unlock(&sharing);
    *device = (Device *)own;
    return own ? LINSWEEP_OK : FAIL_NO_MEMORY(error);
}

static void remove_from_shared(const Device *device) {
    for (size_t i = 0; i < shared.count; i++)
        if (&shared.items[i]->device == device)
            shared.items[i] = shared.items[--shared.count];
}

void device_stop_sharing(Device *device) {
    pthread_mutex_lock(&sharing);
    remove_from_shared(device);
    pthread_mutex_unlock(&sharing);
}

void device_close(Device *device) {
    OpenclDevice *own = (OpenclDevice *)device;
    pthread_mutex_lock(&sharing);
    bool is_last = --own->references == 0;
    if (is_last)
        remove_from_shared(device);
    pthread_mutex_unlock(&sharing);
    if (!is_last)
        return;
    submitter_free(own->submitter);
    opencl_end_builds(own);
    if (own->context)
        clReleaseContext(own->context);
    pthread_mutex_destroy(&own->lock);
    pthread_cond_destroy(&own->built);
    free(own);
}

Submitter *device_submitter(Device *device) { return ((OpenclDevice *)device)->submitter; }
