/* Small rounds belong on one core, large ones on all the idle cores, and very large ones on a GPU. The first
 * two are on the serial device, where a sweep changes kernel at no cost. To change device it must be copied.
 * So it moves only once it has been on the wrong device for as long as a move takes, which at worst doubles
 * what the mistake costs: the rule of the ski-rental problem. */
#include "sweep/large.h"

#include <assert.h>

enum {
    /* The work of a round that pays for waking the cores, or for a GPU's launches. */
    SHARED_ROUND_WORK = 1 << 17,
    GPU_ROUND_WORK = 1 << 17,
    LEAST_SHARED_ROUND = 32,
    LEAST_GPU_ROUND = 128,
    LEAST_WORK_PER_CONFIGURATION = 16,
    TINY_SHARED_ROUND = 2,
    TINY_GPU_ROUND = 3,
    ROUNDS_PER_RETURN = 4,    /* a frontier this many times a large round will soon have one */
    MOST_RESIDENT_SWEEPS = 2, /* on one GPU at a time */
    MOST_SLOWNESS = 12,
};
static const double SECONDS_PER_MOVE = 2e-3, WORDS_PER_SECOND = 1e9;
static const double SECONDS_WORTH_A_DRIVER = 0.03; /* of large rounds, before the GPUs' drivers are started */
static const double SECONDS_OF_EVIDENCE = 0.1; /* on a GPU, before it can be judged slower than the host */

typedef struct {
    double seconds, work;
} Throughput;

typedef struct {
    DeviceSession *session;
    Launch *launch;
    Job *job;
    Sweep *sweep;
    Parallelism serial_parallelism;   /* of the wide kernel on the serial device */
    Launcher serial;                  /* for small rounds on the serial device */
    Launcher shared;                  /* for large ones there. Its queue is NULL until it is needed */
    Launcher gpu;                     /* its queue is NULL unless the sweep is on a GPU */
    double misplaced;                 /* seconds on the wrong device, less seconds on the right one since */
    Throughput serial_rate, gpu_rate; /* in rounds that suit a GPU */
} LargeSweep;

static bool is_tiny(const LargeSweep *large) { return tuned(large->session->options, TUNE_TINY); }

/* How many configurations make a round of so much work, judging by what each has cost so far. */
static Word round_of(const LargeSweep *large, uint64_t work, Word least) {
    const Sweep *sweep = large->sweep;
    uint64_t kept = configurations_kept(sweep) + sweep->frontier.count + 1;
    return (Word)MAX(work / MAX(large->job->work / kept, (uint64_t)LEAST_WORK_PER_CONFIGURATION),
                     (uint64_t)least);
}

static Word shared_round(const LargeSweep *large) {
    return is_tiny(large) ? TINY_SHARED_ROUND : round_of(large, SHARED_ROUND_WORK, LEAST_SHARED_ROUND);
}

/* A GPU that has proved slow needs larger rounds. */
static Word gpu_round(const LargeSweep *large) {
    const PoolEntry *entry = pool_entry(&large->session->resources->pool, large->session->own_device);
    unsigned slowness = entry ? entry->slowness : 0;
    return is_tiny(large) ? TINY_GPU_ROUND : round_of(large, GPU_ROUND_WORK, LEAST_GPU_ROUND) << slowness;
}

/* Whether the sweep is in a round of so many configurations, or is likely to be soon. */
static bool has_round_of(const Sweep *sweep, Word round) {
    SweepPhaseCursor cursor = sweep->progress.cursor;
    bool adds_members = cursor.phase == PHASE_ADMIT || cursor.phase == PHASE_EXPAND;
    return (adds_members && cursor.end - cursor.next >= round) ||
           sweep->frontier.count / ROUNDS_PER_RETURN >= round;
}

/* ---- Moving ---- */

typedef struct {
    size_t offset, count;
} WordRange;

enum { LIVE_RANGES = 3 };

/* The parts of its workspace that a sweep will read again: its tables, its frontier, and the last return's
 * frontier if it is still admitting from that. */
static void find_live_ranges(const Sweep *sweep, WordRange ranges[LIVE_RANGES]) {
    const SweepSpaceLayout *space = &sweep->space;
    const SweepFrontier *frontier = &sweep->frontier;
    SweepPhaseCursor cursor = sweep->progress.cursor;
    if (cursor.phase == PHASE_GROW || cursor.phase == PHASE_RELINK)
        cursor = sweep->progress.interrupted;
    size_t to_admit = cursor.phase == PHASE_ADMIT && sweep->progress.seeded ? cursor.end : 0;
    size_t half = ((size_t)sweep->task.capacity + 1) * space->stride;
    size_t cell_words = (space->halves - space->cells) / FRONTIER_CELLS_FOR(sweep->task.capacity);
    ranges[0] = (WordRange){0, space->cells + cell_words * frontier->cell_count};
    ranges[1] =
        (WordRange){space->halves + half * frontier->half_index, (size_t)frontier->count * space->stride};
    ranges[2] = (WordRange){space->halves + half * !frontier->half_index, to_admit * space->stride};
}

static double seconds_to_move(const LargeSweep *large) {
    WordRange ranges[LIVE_RANGES];
    find_live_ranges(large->sweep, ranges);
    size_t words = ranges[0].count + ranges[1].count + ranges[2].count;
    return is_tiny(large) ? 0 : SECONDS_PER_MOVE + (double)words / WORDS_PER_SECOND;
}

/* Between the host and a GPU, in either direction. */
static linsweep_status move_sweep(LargeSweep *large, Queue *gpu, bool to_gpu) {
    DeviceSession *session = large->session;
    Queue *host = large->serial.queue, *to = to_gpu ? gpu : host;
    assert(queue_traits(host)->is_host);
    const Sweep *sweep = large->sweep;
    WordRange ranges[LIVE_RANGES];
    find_live_ranges(sweep, ranges);
    launch_change_parallelism(large->launch,
                              to_gpu ? wide_parallelism(queue_traits(gpu), 1, sweep->task.capacity)
                                     : large->serial_parallelism);
    linsweep_status status = send_input(session, large->launch, to, true);
    if (status != LINSWEEP_OK)
        return status;
    for (const WordRange *range = ranges; range < ranges + LIVE_RANGES; range++) {
        Word *words = queue_host_buffer(host, BUFFER_SPACE) + range->offset;
        if (to_gpu)
            queue_write(gpu, BUFFER_SPACE, range->offset, words, range->count);
        else
            queue_read(gpu, BUFFER_SPACE, range->offset, words, range->count);
    }
    queue_zero(to, BUFFER_SPACE, sweep->space.candidate_cells,
               large->launch->space - sweep->space.candidate_cells);
    status = queue_wait(gpu, session->error);
    large->job->budget->spent += session_lap(session, &session->counts.transfer_seconds);
    large->misplaced = 0;
    return status;
}

static linsweep_status try_moving_to_gpu(LargeSweep *large) {
    DeviceSession *session = large->session;
    Queue *gpu;
    linsweep_status status = session_gpu_queue(session, program_for(&large->job->plan, PROGRAM_WIDE), &gpu);
    large->job->budget->allowed = MIN(large->job->budget->allowed, session_seconds_left(session));
    if (!gpu)
        return status;
    Launch on_gpu = {.program = large->launch->program,
                     .parallelism = wide_parallelism(queue_traits(gpu), 1, large->sweep->task.capacity)};
    uint64_t space = launch_space_for(&on_gpu, &large->job->plan);
    large->job->avoids_gpu =
        space > UINT32_MAX ||
        space * sizeof(Word) > MIN(queue_traits(gpu)->largest_buffer, session->options->memory);
    if (++session->entry->resident_sweeps > MOST_RESIDENT_SWEEPS || large->job->avoids_gpu) {
        session->entry->resident_sweeps--;
        return LINSWEEP_OK;
    }
    large->gpu = launcher_for(session, large->launch, gpu, PROGRAM_WIDE);
    large->gpu_rate = (Throughput){0};
    return move_sweep(large, gpu, true);
}

static linsweep_status move_back_to_host(LargeSweep *large) {
    linsweep_status status = move_sweep(large, large->gpu.queue, false);
    if (status == LINSWEEP_OK) {
        large->session->entry->resident_sweeps--;
        large->gpu.queue = NULL;
    }
    return status;
}

/* ---- Running ---- */

/* Counts the last launch towards a device's rate if its rounds would suit a GPU, and towards a move if they
 * were on the wrong device. */
static void note_launch(LargeSweep *large, const Launcher *launcher, Throughput *rate) {
    bool suits_gpu = has_round_of(large->sweep, gpu_round(large));
    if (suits_gpu)
        *rate = (Throughput){rate->seconds + launcher->seconds, rate->work + launcher->most_work};
    bool is_misplaced = suits_gpu != (launcher == &large->gpu);
    large->misplaced = MAX(large->misplaced + (is_misplaced ? launcher->seconds : -launcher->seconds), 0);
}

static bool gpu_is_slower(const LargeSweep *large) {
    Throughput serial = large->serial_rate, gpu = large->gpu_rate;
    return gpu.seconds > SECONDS_OF_EVIDENCE && gpu.work * serial.seconds < serial.work * gpu.seconds;
}

static linsweep_status launch_on_gpu(LargeSweep *large) {
    linsweep_status status = launch_once(large->session, large->launch, &large->gpu);
    if (status != LINSWEEP_OK || large->sweep->result.status != SWEEP_RUNNING)
        return status;
    note_launch(large, &large->gpu, &large->gpu_rate);
    PoolEntry *entry = large->session->entry;
    if (gpu_is_slower(large))
        entry->slowness = MIN(entry->slowness + 2, (unsigned)MOST_SLOWNESS);
    return gpu_is_slower(large) || large->misplaced > seconds_to_move(large) ? move_back_to_host(large)
                                                                             : LINSWEEP_OK;
}

static bool may_move_to_gpu(const LargeSweep *large) {
    return queue_traits(large->serial.queue)->is_host && !large->job->avoids_gpu &&
           !tuned(large->session->options, TUNE_WIDE);
}

/* The wide program is built when it is first wanted. */
static linsweep_status prepare_sharing(LargeSweep *large) {
    DeviceSession *session = large->session;
    Queue *queue = large->serial.queue;
    linsweep_status status = LINSWEEP_OK;
    if (!queue_traits(queue)->is_host)
        status = session_prepare_serial(session, program_for(&large->job->plan, PROGRAM_WIDE), &queue);
    large->job->budget->allowed = MIN(large->job->budget->allowed, session_seconds_left(session));
    if (queue)
        large->shared = launcher_for(session, large->launch, queue, PROGRAM_WIDE);
    return status;
}

/* The sweep is shared if its round is large and there are cores to help. Otherwise it is told to pause at the
 * first round that is so large. */
static linsweep_status launch_on_serial_device(LargeSweep *large) {
    DeviceSession *session = large->session;
    Sweep *sweep = large->sweep;
    bool has_help = queue_traits(large->serial.queue)->is_parallel || cores_idle(session->resources->cores) ||
                    is_tiny(large);
    bool shares = has_help && has_round_of(sweep, shared_round(large));
    linsweep_status status = shares && !large->shared.queue ? prepare_sharing(large) : LINSWEEP_OK;
    Launcher *launcher = shares && large->shared.queue ? &large->shared : &large->serial;
    sweep->task.large_round = has_help && (!shares || large->shared.queue) ? shared_round(large) : NONE;
    if (status == LINSWEEP_OK)
        status = launch_once(session, large->launch, launcher);
    if (status != LINSWEEP_OK || sweep->result.status != SWEEP_RUNNING || !may_move_to_gpu(large))
        return status;
    note_launch(large, launcher, &large->serial_rate);
    double wait = session->resources->pool.is_started || is_tiny(large) ? seconds_to_move(large)
                                                                        : SECONDS_WORTH_A_DRIVER;
    return large->misplaced > wait && has_round_of(sweep, gpu_round(large)) ? try_moving_to_gpu(large)
                                                                            : LINSWEEP_OK;
}

linsweep_status run_large(DeviceSession *session, Launch *launch, Queue **queue) {
    assert(launch->jobs.count == 1 && launch->parallelism.items);
    LargeSweep large = {.session = session,
                        .launch = launch,
                        .job = launch->jobs.items[0],
                        .sweep = launch->sweeps.items,
                        .serial_parallelism = launch->parallelism,
                        .serial = launcher_for(session, launch, *queue, launch->program.kind)};
    linsweep_status status = LINSWEEP_OK;
    while (status == LINSWEEP_OK && large.sweep->result.status == SWEEP_RUNNING)
        status = large.gpu.queue ? launch_on_gpu(&large) : launch_on_serial_device(&large);
    if (large.gpu.queue) {
        session->entry->resident_sweeps--;
        *queue = large.gpu.queue;
    }
    return status;
}
