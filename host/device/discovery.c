/* The OpenCL devices of every platform, listed once for the process. */
#include "device/opencl.h"

#include <CL/cl_ext.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64, LONGEST_NAME = 256 };
enum { NO_PCI_BUS = -1, NVIDIA_PCI_BUS_ID = 0x4008 };

typedef struct {
    linsweep_device_info info;
    cl_device_id id;
    cl_platform_id platform_id;
    char name[LONGEST_NAME], platform[LONGEST_NAME], driver[LONGEST_NAME];
} DiscoveredDevice;

static DiscoveredDevice discovered[MOST_DEVICES];
static size_t discovered_count;

static void list_device(cl_platform_id platform, cl_device_id id) {
    cl_bool available = CL_FALSE, compiles = CL_FALSE, little_endian = CL_FALSE;
    clGetDeviceInfo(id, CL_DEVICE_AVAILABLE, sizeof available, &available, NULL);
    clGetDeviceInfo(id, CL_DEVICE_COMPILER_AVAILABLE, sizeof compiles, &compiles, NULL);
    clGetDeviceInfo(id, CL_DEVICE_ENDIAN_LITTLE, sizeof little_endian, &little_endian, NULL);
    if (!available || !compiles || !little_endian || discovered_count == MOST_DEVICES)
        return;
    DiscoveredDevice *device = &discovered[discovered_count++];
    cl_device_type type = 0;
    cl_ulong memory = 0;
    cl_uint units = 1;
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, LONGEST_NAME - 1, device->platform, NULL);
    clGetDeviceInfo(id, CL_DEVICE_NAME, LONGEST_NAME - 1, device->name, NULL);
    clGetDeviceInfo(id, CL_DRIVER_VERSION, LONGEST_NAME - 1, device->driver, NULL);
    clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    clGetDeviceInfo(id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
    clGetDeviceInfo(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    const char *kind = type & CL_DEVICE_TYPE_GPU ? "gpu" : type & CL_DEVICE_TYPE_CPU ? "cpu" : "other";
    device->id = id;
    device->platform_id = platform;
    device->info =
        (linsweep_device_info){device->name, device->platform, device->driver, kind, memory, units};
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
    return index < discovered_count ? &discovered[index].info : NULL;
}

cl_device_id opencl_device_id(size_t index) { return discovered[index].id; }

/* A driver may give the bus through the Khronos extension, through NVIDIA's, or not at all. */
static int64_t pci_bus(cl_device_id id) {
    cl_device_pci_bus_info_khr standard = {0};
    cl_uint nvidia = 0;
    if (clGetDeviceInfo(id, CL_DEVICE_PCI_BUS_INFO_KHR, sizeof standard, &standard, NULL) == CL_SUCCESS)
        return standard.pci_bus;
    return clGetDeviceInfo(id, NVIDIA_PCI_BUS_ID, sizeof nvidia, &nvidia, NULL) == CL_SUCCESS
               ? (int64_t)nvidia
               : NO_PCI_BUS;
}

static cl_uint vendor(cl_device_id id) {
    cl_uint number = 0;
    clGetDeviceInfo(id, CL_DEVICE_VENDOR_ID, sizeof number, &number, NULL);
    return number;
}

/* Names are no guide, since platforms name one card differently. If the bus is not known, one vendor's
 * devices on two platforms are taken for the same card, which at worst leaves a card unused. */
bool devices_are_one_card(size_t first, size_t second) {
    const DiscoveredDevice *a = &discovered[first], *b = &discovered[second];
    if (a->platform_id == b->platform_id)
        return a->id == b->id;
    if (pci_bus(a->id) != NO_PCI_BUS && pci_bus(b->id) != NO_PCI_BUS)
        return pci_bus(a->id) == pci_bus(b->id);
    return vendor(a->id) == vendor(b->id);
}
