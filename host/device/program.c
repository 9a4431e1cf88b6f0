/* OpenCL programs from source, or from the cache. Each is for one model, width and kind of launch, so that
 * only what is used is ever compiled. */
#include "base/status.h"
#include "device/cache.h"
#include "device/opencl.h"

#include <string.h>

enum { SOURCE_PARTS = 3, KEY_PARTS = SOURCE_PARTS + 5, LONGEST_FLAGS = 256 };

/* Everything that decides what a build gives. `key` is the cache's key, and starts with the parts of the
 * source. */
typedef struct {
    char flags[LONGEST_FLAGS];
    const char *key[KEY_PARTS];
} BuildInputs;

static void gather_build_inputs(const OpenclDevice *device, Program program, BuildInputs *inputs) {
    const DeviceTraits *traits = &device->device.traits;
    snprintf(inputs->flags, sizeof inputs->flags,
             "-cl-std=CL1.2 -w -D%s -DSLOT_WORDS=%d -DLANE_GROUP_SIZE=%u -DSWEEP_GROUP_SIZE=%u "
             "-DBITMAP_CELLS=%u",
             program_kernels[program.kind].macro, program.many_slots ? MOST_SLOTS / SLOTS_PER_WORD : 1,
             traits->lane_group, sweep_group_size(traits, program.kind), traits->bitmap_cells);
    const char *key[KEY_PARTS] = {
        prelude_source,     program.set->model,     program.set->search,  inputs->flags,
        device->info->name, device->info->platform, device->info->driver, NULL};
    memcpy((void *)inputs->key, (const void *)key, sizeof key);
}

static cl_program from_cache(const OpenclDevice *device, const BuildInputs *inputs) {
    size_t size;
    unsigned char *binary = cache_load(inputs->key, &size);
    if (!binary)
        return NULL;
    const unsigned char *binaries[] = {binary};
    cl_program program =
        clCreateProgramWithBinary(device->context, 1, &device->id, &size, binaries, NULL, NULL);
    free(binary);
    if (program && clBuildProgram(program, 1, &device->id, inputs->flags, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        return NULL;
    }
    return program;
}

void opencl_store_program(const OpenclDevice *device, Program key, cl_program program) {
    BuildInputs inputs;
    gather_build_inputs(device, key, &inputs);
    size_t size = 0;
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    unsigned char *binary = size ? malloc(size) : NULL;
    if (binary &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL) == CL_SUCCESS)
        cache_store(inputs.key, binary, size);
    free(binary);
}

static void remove_text(char *from, const char *to) { memmove(from, to, strlen(to) + 1); }

/* The compiler has seen a user's model with guards and other names. So it is quoted without those names, and
 * without its columns and the places of the guards' macros, which would only mislead. */
static void tidy_log(char *log) {
    static const char digits[] = "0123456789", spelling[] = " <Spelling=";
    for (char *at = log; (at = strstr(at, OWN_PREFIX));)
        remove_text(at, at + strlen(OWN_PREFIX));
    for (char *at = log; (at = strstr(at, spelling)) && strchr(at, '>');)
        remove_text(at, strchr(at, '>') + 1);
    for (char *colon = log; (colon = strchr(colon, ':')); colon++) {
        char *column = colon + 1 + strspn(colon + 1, digits);
        if (column > colon + 1 && *column == ':' && strspn(column + 1, digits))
            remove_text(column, column + 1 + strspn(column + 1, digits));
    }
}

static linsweep_status report_build_log(const OpenclDevice *device, cl_program program,
                                        linsweep_error *error) {
    size_t size = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log) {
        clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
        tidy_log(log);
    }
    error_describe(error, "the model does not compile on %s:\n%s", device->info->name, log ? log : "");
    free(log);
    return LINSWEEP_DEVICE_FAILED;
}

/* PoCL compiles by way of files in its own cache, and ends the process if it cannot write one. */
static linsweep_status check_disk(const OpenclDevice *device, linsweep_error *error) {
    enum { BYTES_POCL_WRITES = 1 << 20 };
    Text cause = {0};
    bool ok = !device->is_pocl || cache_has_room(getenv("POCL_CACHE_DIR"), BYTES_POCL_WRITES, &cause);
    if (!ok)
        error_describe(error, "%s cannot compile, since it cannot write its kernel cache: %s",
                       device->info->name, text_string(&cause));
    text_free(&cause);
    return ok ? LINSWEEP_OK : LINSWEEP_DEVICE_FAILED;
}

static linsweep_status compile(const OpenclDevice *device, BuildInputs *inputs, cl_program *program,
                               linsweep_error *error) {
    if (check_disk(device, error) != LINSWEEP_OK)
        return LINSWEEP_DEVICE_FAILED;
    cl_int code;
    *program = clCreateProgramWithSource(device->context, SOURCE_PARTS, inputs->key, NULL, &code);
    if (code == CL_SUCCESS)
        code = clBuildProgram(*program, 1, &device->id, inputs->flags, NULL, NULL);
    if (code == CL_BUILD_PROGRAM_FAILURE)
        return report_build_log(device, *program, error);
    if (code == CL_INVALID_BUILD_OPTIONS)
        return FAIL(error, LINSWEEP_DEVICE_FAILED, "%s cannot build the kernels, which need OpenCL C 1.2",
                    device->info->name);
    return opencl_status(code, &device->device, "building a program", error);
}

linsweep_status opencl_make_program(const OpenclDevice *device, Program key, cl_program *program,
                                    bool *is_fresh, linsweep_error *error) {
    BuildInputs inputs;
    gather_build_inputs(device, key, &inputs);
    *program = from_cache(device, &inputs);
    *is_fresh = !*program;
    return *is_fresh ? compile(device, &inputs, program, error) : LINSWEEP_OK;
}
