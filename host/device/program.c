/* OpenCL programs. Each holds one kernel for one model and width, so that only what is used is ever compiled.
 * A program enters the cache only after it has passed its known-answer test on the device. */
#include "base/status.h"
#include "device/cache.h"
#include "device/opencl.h"

#include <string.h>

static const struct {
    const char *name, *macro;
} kernels[KERNEL_COUNT] = {
    [KERNEL_DENSE] = {"dense", "WITH_DENSE"},          [KERNEL_LANE] = {"sweep_lane", "WITH_LANE"},
    [KERNEL_GROUP] = {"sweep_group", "WITH_GROUP"},    [KERNEL_WIDE] = {"sweep_wide", "WITH_WIDE"},
    [KERNEL_ADVANCE] = {"sweep_advance", "WITH_WIDE"}, [KERNEL_REPLAY] = {"replay", "WITH_REPLAY"},
};

enum { SOURCE_PARTS = 3, KEY_PARTS = SOURCE_PARTS + 5, LONGEST_FLAGS = 256 };

/* Everything that decides what a build gives. The key starts with the source. */
typedef struct {
    char flags[LONGEST_FLAGS];
    const char *key[KEY_PARTS];
} Recipe;

static void write_recipe(const OpenclDevice *device, Program program, Recipe *recipe) {
    const DeviceTraits *traits = &device->device.traits;
    snprintf(recipe->flags, sizeof recipe->flags,
             "-cl-std=CL1.2 -w -D%s -DSLOT_WORDS=%d -DLANE_GROUP_SIZE=%u -DTEAM_SIZE=%u -DDENSE_CELLS=%u",
             kernels[program.kernel].macro, program.many_slots ? MOST_SLOTS / SLOTS_PER_WORD : 1,
             traits->lane_group, traits->team, traits->dense_cells);
    const char *key[KEY_PARTS] = {
        prelude_source,     program.set->model,     program.set->search,  recipe->flags,
        device->info->name, device->info->platform, device->info->driver, NULL};
    memcpy((void *)recipe->key, (const void *)key, sizeof key);
}

static bool same_program(Program a, Program b) {
    return a.set == b.set && a.kernel == b.kernel && a.many_slots == b.many_slots;
}

cl_kernel opencl_kernel(const OpenclQueue *queue, Program program) {
    for (size_t i = 0; i < queue->kernels.count; i++)
        if (same_program(queue->kernels.items[i].key, program))
            return queue->kernels.items[i].kernel;
    return NULL;
}

static linsweep_status load_kernels(OpenclQueue *queue, Program key, cl_program program,
                                    linsweep_error *error) {
    Kernel last = key.kernel == KERNEL_WIDE ? KERNEL_ADVANCE : key.kernel;
    if (!ARRAY_RESERVE(queue->kernels, queue->kernels.count + 2))
        return FAIL_NO_MEMORY(error);
    cl_int code = CL_SUCCESS;
    for (; key.kernel <= last && code == CL_SUCCESS; key.kernel++) {
        cl_kernel kernel = clCreateKernel(program, kernels[key.kernel].name, &code);
        if (code == CL_SUCCESS)
            queue->kernels.items[queue->kernels.count++] = (LoadedKernel){key, kernel};
    }
    return opencl_status(code, queue->queue.device, "loading a kernel", error);
}

static cl_program from_cache(const OpenclDevice *device, const Recipe *recipe) {
    size_t size;
    unsigned char *binary = cache_load(recipe->key, &size);
    if (!binary)
        return NULL;
    const unsigned char *binaries[] = {binary};
    cl_program program =
        clCreateProgramWithBinary(device->context, 1, &device->id, &size, binaries, NULL, NULL);
    free(binary);
    if (program && clBuildProgram(program, 1, &device->id, recipe->flags, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

static void to_cache(cl_program program, const Recipe *recipe) {
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size ? malloc(size) : NULL;
    if (binary &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL) == CL_SUCCESS)
        cache_store(recipe->key, binary, size);
    free(binary);
}

static linsweep_status report_build_log(const OpenclDevice *device, cl_program program,
                                        linsweep_error *error) {
    size_t size = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    error_describe(error, "the model does not compile on %s:\n%s", device->info->name, log ? log : "");
    free(log);
    return LINSWEEP_DEVICE_FAILED;
}

static linsweep_status compile(const OpenclDevice *device, Recipe *recipe, cl_program *program,
                               linsweep_error *error) {
    cl_int code;
    *program = clCreateProgramWithSource(device->context, SOURCE_PARTS, recipe->key, NULL, &code);
    if (code == CL_SUCCESS)
        code = clBuildProgram(*program, 1, &device->id, recipe->flags, NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE)
        return report_build_log(device, *program, error);
    return opencl_status(code, &device->device, "building a program", error);
}

static linsweep_status build(OpenclQueue *queue, Program key, SelfTest test, linsweep_error *error) {
    OpenclDevice *device = (OpenclDevice *)queue->queue.device;
    if (!ARRAY_RESERVE(device->programs, device->programs.count + 1))
        return FAIL_NO_MEMORY(error);
    Recipe recipe;
    write_recipe(device, key, &recipe);
    cl_program program = from_cache(device, &recipe);
    bool fresh = !program;
    linsweep_status status = fresh ? compile(device, &recipe, &program, error) : LINSWEEP_OK;
    if (status == LINSWEEP_OK)
        status = load_kernels(queue, key, program, error);
    if (status == LINSWEEP_OK && fresh)
        status = test(&queue->queue, key, error);
    if (status == LINSWEEP_OK && fresh)
        to_cache(program, &recipe);
    if (status == LINSWEEP_OK)
        device->programs.items[device->programs.count++] = (BuiltProgram){key, program};
    else if (program)
        clReleaseProgram(program);
    return status;
}

linsweep_status opencl_load(Queue *queue, Program program, SelfTest test, linsweep_error *error) {
    OpenclQueue *own = (OpenclQueue *)queue;
    OpenclDevice *device = (OpenclDevice *)queue->device;
    if (opencl_kernel(own, program))
        return LINSWEEP_OK;
    size_t loaded = own->kernels.count;
    pthread_mutex_lock(&device->building);
    cl_program built = NULL;
    for (size_t i = 0; i < device->programs.count; i++)
        if (same_program(device->programs.items[i].key, program))
            built = device->programs.items[i].program;
    linsweep_status status =
        built ? load_kernels(own, program, built, error) : build(own, program, test, error);
    pthread_mutex_unlock(&device->building);
    while (status != LINSWEEP_OK && own->kernels.count > loaded)
        clReleaseKernel(own->kernels.items[--own->kernels.count].kernel);
    return status;
}
