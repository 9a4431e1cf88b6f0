/* Programs are made on a thread of the device's own, since a compiler cannot be hurried or interrupted. A
 * thread that needs a program waits only as long as it chooses. A program is used, and enters the cache, only
 * after it has passed its known-answer test on the device. */
#include "base/clock.h"
#include "base/status.h"
#include "device/opencl.h"

/* Needs the lock. Returns the link that points to the build, or the null link at the end of the list. */
static Build **find_build(OpenclDevice *device, Program key) {
    Build **link = &device->builds;
    while (*link && !same_program((*link)->key, key))
        link = &(*link)->next;
    return link;
}

Build *opencl_build_of(OpenclDevice *device, Program key) {
    pthread_mutex_lock(&device->lock);
    Build *build = *find_build(device, key);
    pthread_mutex_unlock(&device->lock);
    return build;
}

static linsweep_status run_test(OpenclDevice *device, Build *build) {
    Queue *queue = NULL;
    linsweep_status status = queue_open(&device->device, NULL, &queue, &build->error);
    if (status == LINSWEEP_OK)
        status = build->test(queue, build->key, &build->error);
    queue_close(queue);
    return status;
}

static linsweep_status run_build(OpenclDevice *device, Build *build) {
    cl_int code = CL_SUCCESS;
    if (!device->context)
        device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &code);
    cl_program program = NULL;
    bool is_fresh = false;
    linsweep_status status = opencl_status(code, &device->device, "starting", &build->error);
    if (status == LINSWEEP_OK)
        status = opencl_make_program(device, build->key, &program, &is_fresh, &build->error);
    pthread_mutex_lock(&device->lock);
    build->program = program;
    pthread_mutex_unlock(&device->lock);
    if (status == LINSWEEP_OK && is_fresh)
        status = run_test(device, build);
    if (status == LINSWEEP_OK && is_fresh)
        opencl_store_program(device, build->key, program);
    return status;
}

static void *run_builds(void *argument) {
    OpenclDevice *device = argument;
    pthread_mutex_lock(&device->lock);
    for (Build *build = device->builds; build && !device->is_closing; build = build->next) {
        if (build->is_over)
            continue;
        pthread_mutex_unlock(&device->lock);
        linsweep_status status = run_build(device, build);
        pthread_mutex_lock(&device->lock);
        build->status = status;
        build->is_over = true;
        pthread_cond_broadcast(&device->built);
    }
    device->is_building = false;
    pthread_mutex_unlock(&device->lock);
    return NULL;
}

/* Needs the lock. Finds the build or adds it, and starts the builder's thread if that has run out of work.
 * NULL without memory or a thread. */
static Build *request_build(OpenclDevice *device, Program key, SelfTest test) {
    Build **link = find_build(device, key);
    if (*link)
        return *link;
    if (!device->is_building) {
        if (device->has_builder)
            pthread_join(device->builder, NULL);
        device->has_builder = device->is_building =
            pthread_create(&device->builder, NULL, run_builds, device) == 0;
    }
    if (device->is_building && (*link = malloc(sizeof **link)))
        **link = (Build){.key = key, .test = test, .guard = LAUNCH_GUARD_INITIALIZER};
    return *link;
}

linsweep_status device_prepare(Device *device, Program program, SelfTest test, double seconds, bool *ready,
                               linsweep_error *error) {
    OpenclDevice *own = (OpenclDevice *)device;
    pthread_mutex_lock(&own->lock);
    const Build *build = request_build(own, program, test);
    if (build && !build->is_over && seconds > 0)
        clock_wait(&own->built, &own->lock, seconds);
    linsweep_status status = build ? build->status : FAIL_NO_MEMORY(error);
    if (build && status != LINSWEEP_OK && error)
        *error = build->error;
    *ready = build && build->is_over && status == LINSWEEP_OK;
    pthread_mutex_unlock(&own->lock);
    return status;
}

void opencl_end_builds(OpenclDevice *device) {
    pthread_mutex_lock(&device->lock);
    device->is_closing = true;
    pthread_mutex_unlock(&device->lock);
    if (device->has_builder)
        pthread_join(device->builder, NULL);
    for (Build *next; device->builds; device->builds = next) {
        next = device->builds->next;
        if (device->builds->program)
            clReleaseProgram(device->builds->program);
        guard_free(&device->builds->guard);
        free(device->builds);
    }
}
