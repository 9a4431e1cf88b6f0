/* Small rounds belong on one core, large ones on all the idle cores, and very large ones on a GPU. A sweep
 * changes kernel at no cost, but to change device it must be copied. So it moves only once it has been in the
 * wrong place for as long as a move takes, which at worst doubles what the mistake costs. */
#include "sweep/large.h"

enum {
    /* The work of a round that pays for waking the cores, or for a GPU's launches. */
    SHARED_ROUND_WORK = 1 << 17,
    GPU_ROUND_WORK = 1 << 17,
    LEAST_SHARED_ROUND = 32,
    LEAST_GPU_ROUND = 128,
    LEAST_WORK_PER_CONFIGURATION = 16,
    TINY_SHARED_ROUND = 2,
    TINY_GPU_ROUND = 3,
    ROUNDS_PER_RETURN = 4, /* a frontier this many times a large round will soon have one */
    MOST_RESIDENT_SWEEPS = 2,
    MOST_SLOWNESS = 12,
};
static const double SECONDS_PER_MOVE = 2e-3, WORDS_PER_SECOND = 1e9;
static const double SECONDS_WORTH_A_DRIVER = 0.03, SECONDS_OF_EVIDENCE = 0.1;

/* How one place has done. */
typedef struct {
    double seconds, work;
} Rate;

typedef struct {
    DeviceSession *session;
    Launch *launch;
    Job *job;
    Sweep *sweep;
    Team home_team;
    Pace serial, shared;       /* at home; the second has no queue until it is needed */
    Pace away;                 /* its queue is NULL unless the sweep is on a GPU */
    double misplaced;          /* seconds for which it has been */
    Rate home_rate, away_rate; /* in large rounds */
} LargeSweep;

static bool is_tiny(const LargeSweep *large) { return tuned(large->session->options, TUNE_TINY); }

/* The configurations in a round of so much work, by what each has cost so far. */
static Word round_of(const LargeSweep *large, uint64_t work, Word least) {
    const Sweep *sweep = large->sweep;
    uint64_t kept = ((uint64_t)sweep->kept_high << 32 | sweep->kept_low) + sweep->count + 1;
    return (Word)MAX(work / MAX(large->job->work / kept, (uint64_t)LEAST_WORK_PER_CONFIGURATION),
                     (uint64_t)least);
}

static Word shared_round(const LargeSweep *large) {
    return is_tiny(large) ? TINY_SHARED_ROUND : round_of(large, SHARED_ROUND_WORK, LEAST_SHARED_ROUND);
}

/* A GPU that has proved slow needs larger rounds. */
static Word gpu_round(const LargeSweep *large) {
    const PoolEntry *entry = pool_entry(&large->session->resources->pool, large->session->seat);
    unsigned slowness = entry ? entry->slowness : 0;
    return is_tiny(large) ? TINY_GPU_ROUND : round_of(large, GPU_ROUND_WORK, LEAST_GPU_ROUND) << slowness;
}

static bool has_round_of(const Sweep *sweep, Word round) {
    bool expands = sweep->phase == PHASE_ADMIT || sweep->phase == PHASE_EXPAND;
    return (expands && sweep->end - sweep->cursor >= round) || sweep->count / ROUNDS_PER_RETURN >= round;
}

/* ---- Moving ---- */

typedef struct {
    size_t offset, count;
} Range;

enum { LIVE_RANGES = 3 };

/* What a sweep needs of its workspace: its tables, its frontier, and the survivors that it has yet to admit.
 */
static void find_live_ranges(const Sweep *sweep, Range ranges[LIVE_RANGES]) {
    size_t half = ((size_t)sweep->capacity + 1) * sweep->stride;
    bool is_growing = sweep->phase == PHASE_GROW || sweep->phase == PHASE_RELINK;
    bool admits = (is_growing ? sweep->resumed_phase : sweep->phase) == PHASE_ADMIT && sweep->seeded;
    size_t survivors = !admits ? 0 : is_growing ? sweep->resumed_end : sweep->end;
    size_t cell_words = (sweep->halves - sweep->cells) / FRONTIER_CELLS_FOR(sweep->capacity);
    ranges[0] = (Range){0, sweep->cells + cell_words * sweep->cell_count};
    ranges[1] = (Range){sweep->halves + half * sweep->half_index, (size_t)sweep->count * sweep->stride};
    ranges[2] = (Range){sweep->halves + half * !sweep->half_index, survivors * sweep->stride};
}

static double seconds_to_move(const LargeSweep *large) {
    Range ranges[LIVE_RANGES];
    find_live_ranges(large->sweep, ranges);
    size_t words = ranges[0].count + ranges[1].count + ranges[2].count;
    return is_tiny(large) ? 0 : SECONDS_PER_MOVE + (double)words / WORDS_PER_SECOND;
}

/* Between the host and a GPU, in either direction. */
static linsweep_status move(LargeSweep *large, Queue *gpu, bool to_gpu) {
    DeviceSession *session = large->session;
    Queue *host = large->serial.queue, *to = to_gpu ? gpu : host;
    const Sweep *sweep = large->sweep;
    Range ranges[LIVE_RANGES];
    find_live_ranges(sweep, ranges);
    launch_change_team(large->launch,
                       to_gpu ? wide_team(queue_traits(gpu), 1, sweep->capacity) : large->home_team);
    linsweep_status status = send_input(session, large->launch, to, true);
    if (status != LINSWEEP_OK)
        return status;
    for (const Range *range = ranges; range < ranges + LIVE_RANGES; range++) {
        Word *words = queue_host_buffer(host, BUFFER_SPACE) + range->offset;
        if (to_gpu)
            queue_write(gpu, BUFFER_SPACE, range->offset, words, range->count);
        else
            queue_read(gpu, BUFFER_SPACE, range->offset, words, range->count);
    }
    queue_zero(to, BUFFER_SPACE, sweep->candidate_cells, large->launch->space - sweep->candidate_cells);
    status = queue_wait(gpu, session->error);
    large->job->budget->spent += session_lap(session, &session->counts.transfer_seconds);
    large->misplaced = 0;
    return status;
}

static linsweep_status try_to_leave(LargeSweep *large) {
    DeviceSession *session = large->session;
    Queue *gpu;
    linsweep_status status = session_gpu_queue(session, program_for(&large->job->plan, PROGRAM_WIDE), &gpu);
    large->job->budget->allowed = MIN(large->job->budget->allowed, session_seconds_left(session));
    if (!gpu)
        return status;
    Launch there = {.program = large->launch->program,
                    .team = wide_team(queue_traits(gpu), 1, large->sweep->capacity)};
    uint64_t space = launch_space_for(&there, &large->job->plan);
    large->job->avoids_gpu =
        space > UINT32_MAX ||
        space * sizeof(Word) > MIN(queue_traits(gpu)->largest_buffer, session->options->memory);
    if (++session->entry->resident_sweeps > MOST_RESIDENT_SWEEPS || large->job->avoids_gpu) {
        session->entry->resident_sweeps--;
        return LINSWEEP_OK;
    }
    large->away = pace_for(session, large->launch, gpu, PROGRAM_WIDE);
    large->away_rate = (Rate){0};
    return move(large, gpu, true);
}

static linsweep_status come_back(LargeSweep *large) {
    linsweep_status status = move(large, large->away.queue, false);
    if (status == LINSWEEP_OK) {
        large->session->entry->resident_sweeps--;
        large->away.queue = NULL;
    }
    return status;
}

/* ---- Running ---- */

/* Books the last launch: towards a rate if its rounds would suit a GPU, and towards a move if they were in
 * the wrong place. */
static void note_launch(LargeSweep *large, const Pace *pace, Rate *rate) {
    bool suits_gpu = has_round_of(large->sweep, gpu_round(large));
    if (suits_gpu)
        *rate = (Rate){rate->seconds + pace->seconds, rate->work + pace->most_work};
    bool is_misplaced = suits_gpu != (pace == &large->away);
    large->misplaced = MAX(large->misplaced + (is_misplaced ? pace->seconds : -pace->seconds), 0);
}

static bool gpu_is_slower(const LargeSweep *large) {
    Rate home = large->home_rate, away = large->away_rate;
    return away.seconds > SECONDS_OF_EVIDENCE && away.work * home.seconds < home.work * away.seconds;
}

static linsweep_status launch_away(LargeSweep *large) {
    linsweep_status status = launch_once(large->session, large->launch, &large->away);
    if (status != LINSWEEP_OK || large->sweep->status != SWEEP_RUNNING)
        return status;
    note_launch(large, &large->away, &large->away_rate);
    PoolEntry *entry = large->session->entry;
    if (gpu_is_slower(large))
        entry->slowness = MIN(entry->slowness + 2, (unsigned)MOST_SLOWNESS);
    return gpu_is_slower(large) || large->misplaced > seconds_to_move(large) ? come_back(large) : LINSWEEP_OK;
}

static bool may_leave(const LargeSweep *large) {
    return queue_traits(large->serial.queue)->is_host && !large->job->avoids_gpu &&
           !tuned(large->session->options, TUNE_WIDE);
}

/* The wide program is built when it is first wanted. */
static linsweep_status prepare_sharing(LargeSweep *large) {
    DeviceSession *session = large->session;
    Queue *queue = large->serial.queue;
    linsweep_status status = LINSWEEP_OK;
    if (!queue_traits(queue)->is_host)
        status = session_prepare_on(session, program_for(&large->job->plan, PROGRAM_WIDE), &queue);
    large->job->budget->allowed = MIN(large->job->budget->allowed, session_seconds_left(session));
    if (queue)
        large->shared = pace_for(session, large->launch, queue, PROGRAM_WIDE);
    return status;
}

static linsweep_status launch_at_home(LargeSweep *large) {
    DeviceSession *session = large->session;
    Sweep *sweep = large->sweep;
    bool has_help = queue_traits(large->serial.queue)->is_parallel || cores_idle(session->resources->cores) ||
                    is_tiny(large);
    bool shares = has_help && has_round_of(sweep, shared_round(large));
    linsweep_status status = shares && !large->shared.queue ? prepare_sharing(large) : LINSWEEP_OK;
    Pace *pace = shares && large->shared.queue ? &large->shared : &large->serial;
    sweep->large_round = has_help && (!shares || large->shared.queue) ? shared_round(large) : NONE;
    if (status == LINSWEEP_OK)
        status = launch_once(session, large->launch, pace);
    if (status != LINSWEEP_OK || sweep->status != SWEEP_RUNNING || !may_leave(large))
        return status;
    note_launch(large, pace, &large->home_rate);
    double wait = session->resources->pool.is_started || is_tiny(large) ? seconds_to_move(large)
                                                                        : SECONDS_WORTH_A_DRIVER;
    return large->misplaced > wait && has_round_of(sweep, gpu_round(large)) ? try_to_leave(large)
                                                                            : LINSWEEP_OK;
}

linsweep_status run_large(DeviceSession *session, Launch *launch, Queue **queue) {
    LargeSweep large = {.session = session,
                        .launch = launch,
                        .job = launch->jobs.items[0],
                        .sweep = launch->sweeps.items,
                        .home_team = launch->team,
                        .serial = pace_for(session, launch, *queue, launch->program.kind)};
    linsweep_status status = LINSWEEP_OK;
    while (status == LINSWEEP_OK && large.sweep->status == SWEEP_RUNNING)
        status = large.away.queue ? launch_away(&large) : launch_at_home(&large);
    if (large.away.queue) {
        session->entry->resident_sweeps--;
        *queue = large.away.queue;
    }
    return status;
}
