#include "device/session.h"

#include "base/array.h"
#include "base/status.h"
#include "device/submitter.h"

#include <math.h>

enum { SUBMISSIONS_IN_ALLOWANCE = 4, MOST_SLOWNESS = 8 };
static const double SECONDS_BETWEEN_CHECKS = 0.05, LEAST_PATIENCE = 0.01, LEAST_SECONDS_FOR_A_LAUNCH = 0.4;

void session_open(DeviceSession *session, Resources *resources, SelfTest test) {
    size_t number = resources->sessions++;
    *session = (DeviceSession){.resources = resources,
                               .options = resources->options,
                               .test = test,
                               .own_device = number,
                               .turn = number};
}

void session_close(DeviceSession *session) {
    queue_close(session->host_queue);
    queue_close(session->device_queue);
}

void session_begin_call(DeviceSession *session, double delay, linsweep_error *error) {
    session->error = error ? error : &session->unread_error;
    session->delay = delay;
    session->fault.cause = 0;
    session->lap_began = clock_seconds();
}

void session_end_call(DeviceSession *session) {
    session_lap(session, &session->counts.encoding_seconds);
    resources_add_totals(session->resources, &session->counts);
}

linsweep_status session_check_stop(DeviceSession *session) {
    return session->resources->stop ? FAIL(session->error, LINSWEEP_CANCELLED, "cancelled") : LINSWEEP_OK;
}

linsweep_status session_check_fault(DeviceSession *session, const ModelFault *fault, uint32_t time) {
    if (!fault->cause)
        return LINSWEEP_OK;
    session->fault = *fault;
    session->fault_time = time;
    return FAIL(session->error, LINSWEEP_MODEL_FAILED, "a step of the model made a mistake; try --trace");
}

double session_seconds_left(const DeviceSession *session) {
    return session->options->timeout > 0 ? session->options->timeout - session->delay : INFINITY;
}

/* ---- Waiting for programs ---- */

/* An optional device is never waited for. A device that the model needs is waited for until the timeout. One
 * that --device names, where the host could do the work, gets half of one timeout over the checker's whole
 * life. */
static double seconds_to_wait_for_compiler(DeviceSession *session) {
    const DevicePool *pool = &session->resources->pool;
    if (pool_is_optional(pool))
        return 0;
    if (pool->needs_opencl || session->options->timeout == 0)
        return session_seconds_left(session);
    return session->options->timeout / 2 - pool->compiler_wait;
}

/* Finds a device with the program ready, or NULL. The pool's `compiler_wait` is raised and not added to, so
 * that a second in which several threads wait counts once. */
static linsweep_status find_ready(DeviceSession *session, Program program, size_t turn, PoolEntry **entry) {
    DevicePool *pool = &session->resources->pool;
    session_lap(session, &session->counts.encoding_seconds);
    linsweep_status status = LINSWEEP_OK;
    double waited = pool->compiler_wait, seconds = 0;
    for (bool ready = false; status == LINSWEEP_OK && (*entry = pool_entry(pool, turn));) {
        status = device_prepare((*entry)->device, program, session->test, seconds, &ready, session->error);
        double lap = session_lap(session, &session->counts.startup_seconds);
        if (seconds > 0) {
            session->delay += lap;
            waited += lap;
            pool->compiler_wait = fmax(pool->compiler_wait, waited);
        }
        if (ready)
            return LINSWEEP_OK;
        seconds = MIN(seconds_to_wait_for_compiler(session), SECONDS_BETWEEN_CHECKS);
        if (status != LINSWEEP_OK)
            status = pool_note_failure(pool, *entry, status, session->error);
        else if (seconds > 0)
            status = session_check_stop(session);
        else
            break;
    }
    if (status == LINSWEEP_OK && *entry && !pool_is_optional(pool)) {
        linsweep_error notice;
        error_describe(&notice, "%s was still compiling when --timeout left no more time to wait%s",
                       device_traits((*entry)->device)->name,
                       pool->needs_opencl ? "" : ", so kernels ran on the host");
        pool_note(pool, notice.message);
    }
    *entry = NULL;
    return status;
}

/* ---- Queues ---- */

linsweep_status session_host_queue(DeviceSession *session, Queue **queue) {
    linsweep_status status = LINSWEEP_OK;
    if (!session->host_queue)
        status = queue_open(device_host(), session->resources->cores, &session->host_queue, session->error);
    *queue = session->host_queue;
    return status;
}

static linsweep_status find_device_queue(DeviceSession *session, Program program, Queue **queue) {
    *queue = NULL;
    PoolEntry *entry;
    linsweep_status status = find_ready(session, program, session->own_device, &entry);
    if (!entry)
        return status;
    if (entry != session->entry) {
        queue_close(session->device_queue);
        session->device_queue = NULL;
        status = queue_open(entry->device, NULL, &session->device_queue, session->error);
        session->entry = status == LINSWEEP_OK ? entry : NULL;
        session_lap(session, &session->counts.startup_seconds);
    }
    *queue = session->device_queue;
    if (status != LINSWEEP_OK)
        return pool_is_optional(&session->resources->pool)
                   ? pool_note_failure(&session->resources->pool, entry, status, session->error)
                   : status;
    pool_note_work(&session->resources->pool, entry);
    return LINSWEEP_OK;
}

const DeviceTraits *session_serial_traits(DeviceSession *session, const KernelSet *set) {
    DevicePool *pool = &session->resources->pool;
    const PoolEntry *entry =
        pool_is_optional(pool) || !runs_on_opencl(set) || (session->keeps_to_host && runs_on_host(set))
            ? NULL
            : pool_entry(pool, session->own_device);
    bool on_device = entry && (!runs_on_host(set) || forces_a_kernel(session->options) ||
                               !device_traits(entry->device)->is_parallel);
    return device_traits(on_device ? entry->device : device_host());
}

linsweep_status session_serial_queue(DeviceSession *session, Program program, Queue **queue) {
    *queue = NULL;
    session->out_of_time = false;
    linsweep_status status = session_check_stop(session);
    if (status == LINSWEEP_OK && !session_serial_traits(session, program.set)->is_host)
        status = find_device_queue(session, program, queue);
    if (status != LINSWEEP_OK || *queue)
        return status;
    if (runs_on_host(program.set))
        return session_host_queue(session, queue);
    session->out_of_time = true;
    return FAIL(session->error, LINSWEEP_DEVICE_FAILED, "the model took longer than --timeout to compile");
}

linsweep_status session_prepare_serial(DeviceSession *session, Program program, Queue **queue) {
    PoolEntry *entry;
    linsweep_status status = find_ready(session, program, session->own_device, &entry);
    *queue = entry == session->entry ? session->device_queue : NULL;
    return status;
}

void session_release_space(DeviceSession *session) {
    if (session->host_queue)
        queue_release(session->host_queue, BUFFER_SPACE);
    if (session->device_queue)
        queue_release(session->device_queue, BUFFER_SPACE);
}

linsweep_status session_gpu_queue(DeviceSession *session, Program program, Queue **queue) {
    *queue = NULL;
    if (session->keeps_to_host || !runs_on_opencl(program.set))
        return LINSWEEP_OK;
    pool_start(&session->resources->pool);
    const PoolEntry *entry = pool_entry(&session->resources->pool, session->own_device);
    return entry && device_traits(entry->device)->is_parallel ? find_device_queue(session, program, queue)
                                                              : LINSWEEP_OK;
}

linsweep_status session_note_failure(DeviceSession *session, const Queue *queue, linsweep_status status) {
    if (status != LINSWEEP_DEVICE_FAILED || queue != session->device_queue)
        return status;
    return pool_note_failure(&session->resources->pool, session->entry, status, session->error);
}

/* ---- Submissions ---- */

linsweep_status session_find_submitter(DeviceSession *session, Program program, PoolEntry **entry) {
    DevicePool *pool = &session->resources->pool;
    *entry = NULL;
    /* Under `auto`, enough threads to fill the cores must be left working on the host. */
    if (!pool->count || session->keeps_to_host || !runs_on_opencl(program.set) ||
        (pool_is_optional(pool) &&
         pool->waiting >= (THREADS_PER_CORE_BESIDE_GPU - 1) * session->options->jobs))
        return LINSWEEP_OK;
    linsweep_status status = find_ready(session, program, session->turn++, entry);
    if (*entry && clock_seconds() < (*entry)->avoided_until)
        *entry = NULL;
    return status;
}

uint64_t session_submission_space(DeviceSession *session, const PoolEntry *entry) {
    return memory_allowance(&session->resources->memory, device_traits(entry->device),
                            SUBMISSIONS_IN_ALLOWANCE) /
           sizeof(Word);
}

typedef struct {
    DeviceSession *session;
    double patience; /* seconds that the host would have taken */
} SubmissionWait;

/* Waiting costs nothing while other threads can use the core. Once the core would be idle, a thread under
 * `auto` waits no longer than the work would have taken on the host. */
static bool gives_up(void *context, double seconds) {
    const SubmissionWait *wait = context;
    Resources *resources = wait->session->resources;
    bool core_is_spare = !cores_have_too_many_workers(resources->cores);
    return resources->stop ||
           seconds > MAX(session_seconds_left(wait->session), LEAST_SECONDS_FOR_A_LAUNCH) ||
           (pool_is_optional(&resources->pool) && seconds > wait->patience && core_is_spare);
}

/* A device that was too slow is left alone, for twice as long each time. */
static void note_submission_speed(PoolEntry *entry, bool was_in_time, double patience) {
    unsigned slowness = was_in_time ? 0 : MIN(entry->slowness + 1, (unsigned)MOST_SLOWNESS);
    if (clock_seconds() < entry->avoided_until)
        return;
    entry->slowness = slowness;
    if (slowness)
        entry->avoided_until = clock_seconds() + patience * (1U << slowness);
}

linsweep_status session_submit(DeviceSession *session, PoolEntry *entry, const Submission *submission,
                               double host_seconds, bool *done) {
    DevicePool *pool = &session->resources->pool;
    SubmissionWait wait = {session, MAX(host_seconds, LEAST_PATIENCE)};
    /* The thread gives up its core only for a GPU. A CPU device needs that core to do the work. */
    WaitPolicy policy = {session_submission_space(session, entry),
                         device_traits(entry->device)->is_parallel ? session->resources->cores : NULL,
                         gives_up, &wait};
    double waited;
    session_lap(session, &session->counts.encoding_seconds);
    pool->waiting++;
    linsweep_status status =
        submitter_run(device_submitter(entry->device), submission, policy, done, &waited, session->error);
    pool->waiting--;
    session->lap_began += waited; /* the wait counts as the kernels' time, and the rest as copying */
    session->counts.kernel_seconds += waited;
    session_lap(session, &session->counts.transfer_seconds);
    if (*done)
        pool_note_work(pool, entry);
    if (status == LINSWEEP_DEVICE_FAILED)
        return pool_note_failure(pool, entry, status, session->error);
    if (pool_is_optional(pool)) {
        note_submission_speed(entry, *done, wait.patience);
    } else if (!*done && !session->resources->stop) {
        session->delay += waited;
        pool_note(pool, status == LINSWEEP_OK
                            ? "a launch outlasted --timeout, so its kernels ran on the host"
                            : "the device ran out of memory, so some kernels ran on the host");
    }
    return session_check_stop(session);
}
