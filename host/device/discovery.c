/* The OpenCL devices of every platform, listed once for the process. */
#include "device/opencl.h"

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64, LONGEST_NAME = 256 };

typedef struct {
    linsweep_device_info info;
    cl_device_id id;
    char name[LONGEST_NAME], platform[LONGEST_NAME], driver[LONGEST_NAME];
} Listing;

static Listing listings[MOST_DEVICES];
static size_t listing_count;

static void list_device(cl_platform_id platform, cl_device_id id) {
    cl_bool available = CL_FALSE, compiles = CL_FALSE, little_endian = CL_FALSE;
    clGetDeviceInfo(id, CL_DEVICE_AVAILABLE, sizeof available, &available, NULL);
    clGetDeviceInfo(id, CL_DEVICE_COMPILER_AVAILABLE, sizeof compiles, &compiles, NULL);
    clGetDeviceInfo(id, CL_DEVICE_ENDIAN_LITTLE, sizeof little_endian, &little_endian, NULL);
    if (!available || !compiles || !little_endian || listing_count == MOST_DEVICES)
        return;
    Listing *listing = &listings[listing_count++];
    cl_device_type type = 0;
    cl_ulong memory = 0;
    cl_uint units = 1;
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, LONGEST_NAME - 1, listing->platform, NULL);
    clGetDeviceInfo(id, CL_DEVICE_NAME, LONGEST_NAME - 1, listing->name, NULL);
    clGetDeviceInfo(id, CL_DRIVER_VERSION, LONGEST_NAME - 1, listing->driver, NULL);
    clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    clGetDeviceInfo(id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    const char *kind = type & CL_DEVICE_TYPE_GPU ? "gpu" : type & CL_DEVICE_TYPE_CPU ? "cpu" : "other";
    listing->id = id;
    listing->info =
        (linsweep_device_info){listing->name, listing->platform, listing->driver, kind, memory, units};
}

static void list_devices(void) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return;
    for (cl_uint p = 0; p < MIN(platform_count, (cl_uint)MOST_PLATFORMS); p++) {
        cl_device_id ids[MOST_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < MIN(count, (cl_uint)MOST_DEVICES); d++)
            list_device(platforms[p], ids[d]);
    }
}

const linsweep_device_info *linsweep_device_at(size_t index) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_devices);
    return index < listing_count ? &listings[index].info : NULL;
}

cl_device_id opencl_device_id(size_t index) { return listings[index].id; }
