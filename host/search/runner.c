#include "search/runner.h"

#include "base/status.h"

enum {
    LARGEST_CAPACITY = 1 << 28,
    LANE_CAPACITY = 1 << 12, /* on a GPU, a larger frontier is worth a group */
    LANES_PER_UNIT = 16,     /* and with fewer sweeps than this, so is any */
    CROWDED_CAPACITY = 1 << 16,
    FEWEST_CORES_FOR_WIDE = 4,
    GPU_CROWD = 512, /* configurations in a round that is worth several launches */
    CPU_CROWD = 2048,
    TINY_CROWD = 4,
    LEAST_BUDGET = 1 << 12,
    FIRST_CPU_BUDGET = 1 << 20,
    FIRST_GPU_BUDGET = 1 << 14,
    MOST_BUDGET = 1 << 28,
    TINY_BUDGET = 64,
    WIDE_PHASES = 24,
    TRAIL_PER_EVENT = 3,
    TRAIL_GROWTH = 4,
};
/* Short enough for a display's watchdog and for Ctrl-C, and long enough to hide the cost of a launch. */
static const double LAUNCH_SECONDS = 0.02;

typedef struct {
    Engine *engine;
    const DeviceTraits *traits;
    size_t job_count;
    Fleet fleet;
    ARRAY(Job *) aboard;
    uint64_t borrowed;
} Runner;

static Word pruning_flags(const Options *options) {
    static const Word flags[] = {[TUNE_NO_DOMINANCE] = SWEEP_NO_DOMINANCE,
                                 [TUNE_NO_EAGER] = SWEEP_NO_EAGER,
                                 [TUNE_NO_HIDING] = SWEEP_NO_HIDING,
                                 [TUNE_NO_TWINS] = SWEEP_NO_TWINS,
                                 [TUNE_NO_WANTED] = SWEEP_NO_WANTED};
    Word chosen = 0;
    for (size_t tune = 0; tune < LENGTH(flags); tune++)
        chosen |= tuned(options, (Tune)tune) ? flags[tune] : 0;
    return chosen;
}

/* A CPU core does best with a sweep to itself, and so does a GPU's lane while sweeps are many and small. */
static Kernel choose_kernel(const Runner *runner, const Plan *plan) {
    const Options *options = runner->engine->options;
    if (plan->flags & SWEEP_TRACE || tuned(options, TUNE_LANE))
        return KERNEL_LANE;
    if (tuned(options, TUNE_GROUP) || tuned(options, TUNE_WIDE))
        return tuned(options, TUNE_WIDE) ? KERNEL_WIDE : KERNEL_GROUP;
    bool many = runner->job_count >= (size_t)LANES_PER_UNIT * runner->traits->units;
    return !runner->traits->is_parallel || (many && plan->capacity <= LANE_CAPACITY) ? KERNEL_LANE
                                                                                     : KERNEL_GROUP;
}

/* The size of round at which a sweep moves to the wide kernel, or NONE. */
static Word choose_crowd(const Runner *runner, const Plan *plan) {
    const Options *options = runner->engine->options;
    const DeviceTraits *traits = runner->traits;
    if (choose_kernel(runner, plan) == KERNEL_WIDE)
        return 0;
    if (plan->flags & SWEEP_TRACE || tuned(options, TUNE_LANE) || tuned(options, TUNE_GROUP))
        return NONE;
    if (tuned(options, TUNE_TINY))
        return TINY_CROWD;
    bool has_room = traits->units >= FEWEST_CORES_FOR_WIDE && runner->job_count * 2 <= traits->units;
    Word crowd = traits->is_parallel ? GPU_CROWD : CPU_CROWD;
    return has_room && plan->capacity >= CROWDED_CAPACITY ? crowd : NONE;
}

static Fleet fleet_for(const Runner *runner, const Plan *plan) {
    Program program = {plan->stream->kernels, choose_kernel(runner, plan),
                       plan->stream->shape.slot_count > SLOTS_PER_WORD};
    return (Fleet){.program = program, .crowd = choose_crowd(runner, plan)};
}

static bool suits(const Runner *runner, const Plan *plan) {
    Fleet own = fleet_for(runner, plan);
    Program program = runner->fleet.program;
    return program.kernel != KERNEL_WIDE && own.program.set == program.set &&
           own.program.kernel == program.kernel && own.program.many_slots == program.many_slots &&
           own.crowd == runner->fleet.crowd;
}

static uint64_t bytes_for(const Runner *runner, const Plan *plan) {
    return sizeof(Word) * fleet_space_for(&runner->fleet, runner->traits, plan);
}

/* Scales a job down to so many bytes. False if that leaves it nothing. */
static bool clip(const Runner *runner, Job *job, uint64_t bytes) {
    Plan *plan = &job->plan;
    while (bytes_for(runner, plan) > bytes) {
        job->clipped = true;
        if (plan->capacity == 1)
            return false;
        plan->capacity = plan->capacity * 7 / 8;
        plan->trail_capacity -= plan->trail_capacity / 8;
        plan->width -= plan->width == NONE ? 0 : plan->width / 8;
    }
    return true;
}

static void board(Runner *runner, Job *job) {
    if (ARRAY_RESERVE(runner->aboard, runner->aboard.count + 1) &&
        fleet_add(&runner->fleet, runner->traits, &job->plan)) {
        runner->aboard.items[runner->aboard.count++] = job;
    } else {
        job->status = SWEEP_OVERFLOWED;
        job->clipped = true;
    }
}

/* The first job gets what it needs, if need be by borrowing. Others join it within the thread's allowance. */
static void fill_fleet(Runner *runner, Job *first, const Job *end) {
    Court *court = runner->engine->court;
    uint64_t allowance = court_allowance(court, runner->traits);
    uint64_t largest = MIN(runner->traits->largest_buffer, (uint64_t)UINT32_MAX * sizeof(Word));
    if (bytes_for(runner, &first->plan) > allowance)
        runner->borrowed = court_borrow(court, MIN(bytes_for(runner, &first->plan), largest));
    if (clip(runner, first, MAX(runner->borrowed, allowance)))
        board(runner, first);
    else
        first->status = SWEEP_OVERFLOWED;
    for (Job *job = first + 1; job < end && !runner->borrowed; job++) {
        if (job->status != SWEEP_RUNNING || !account_is_open(job->account) || !suits(runner, &job->plan))
            continue;
        uint64_t input = runner->fleet.input.count + job->plan.stream->words.count;
        if ((runner->fleet.space + input) * sizeof(Word) + bytes_for(runner, &job->plan) > allowance)
            break;
        board(runner, job);
    }
}

/* Shares out the time of a launch by the work done in it. Returns how many sweeps should go on. */
static size_t charge(Runner *runner, linsweep_settler settler, double *seconds) {
    Sweep *sweeps = runner->fleet.sweeps.items;
    *seconds = engine_lap(runner->engine, &runner->engine->counts.kernel_seconds);
    double all_work = 1;
    for (size_t i = 0; i < runner->aboard.count; i++)
        all_work += sweeps[i].work;
    for (size_t i = 0; i < runner->aboard.count; i++) {
        Job *job = runner->aboard.items[i];
        job->work += sweeps[i].work;
        job->settler = sweeps[i].work ? MAX(job->settler, settler) : job->settler;
        job->account->spent += *seconds * sweeps[i].work / all_work;
        job->account->closed |= job->refutes && sweeps[i].status == SWEEP_DIED && !sweeps[i].lossy;
    }
    size_t running = 0;
    for (size_t i = 0; i < runner->aboard.count; i++) {
        const Job *job = runner->aboard.items[i];
        if (sweeps[i].status == SWEEP_RUNNING &&
            (!account_is_open(job->account) || (job->work_limit && job->work > job->work_limit)))
            sweeps[i].status = SWEEP_ABANDONED;
        running += sweeps[i].status == SWEEP_RUNNING;
    }
    return running;
}

static bool is_crowded(const Sweep *sweep) {
    return sweep->status == SWEEP_RUNNING && sweep->crowd != NONE &&
           ((sweep->phase == PHASE_EXPAND && sweep->end - sweep->cursor >= sweep->crowd) ||
            sweep->count / 4 >= sweep->crowd);
}

static Word first_budget(const Runner *runner) {
    if (tuned(runner->engine->options, TUNE_TINY))
        return TINY_BUDGET;
    if (runner->traits->is_parallel)
        return FIRST_GPU_BUDGET;
    return (Word)MAX(FIRST_CPU_BUDGET / runner->aboard.count, (size_t)LEAST_BUDGET);
}

/* No sweep runs far past its limit of work. */
static Word cap_budget(const Runner *runner, Word budget) {
    uint64_t needed = 0;
    for (size_t i = 0; i < runner->aboard.count; i++) {
        const Job *job = runner->aboard.items[i];
        if (runner->fleet.sweeps.items[i].status == SWEEP_RUNNING)
            needed = MAX(needed, job->work_limit ? job->work_limit - job->work + 1 : budget);
    }
    return (Word)MIN(needed, (uint64_t)budget);
}

static linsweep_status sail(Runner *runner) {
    Engine *engine = runner->engine;
    Fleet *fleet = &runner->fleet;
    linsweep_settler settler = fleet->program.kernel == KERNEL_LANE ? LINSWEEP_BY_LANE : LINSWEEP_BY_GROUP;
    linsweep_status status = LINSWEEP_OK;
    Word budget = first_budget(runner);
    double seconds;
    for (size_t running = runner->aboard.count; running && status == LINSWEEP_OK;) {
        if (engine->court->stop)
            return FAIL(engine->error, LINSWEEP_CANCELLED, "cancelled");
        if (fleet->program.kernel != KERNEL_WIDE) {
            status = fleet_launch(fleet, engine->queue, cap_budget(runner, budget), engine->error);
            running = charge(runner, settler, &seconds);
            double next = budget * MIN(LAUNCH_SECONDS / seconds, 2);
            budget = (Word)MAX(MIN(next, MOST_BUDGET), MIN(budget, LEAST_BUDGET));
        }
        for (Word i = 0; i < fleet->sweeps.count; i++)
            while (status == LINSWEEP_OK && is_crowded(&fleet->sweeps.items[i]) && !engine->court->stop) {
                status = fleet_launch_wide(fleet, engine->queue, i, WIDE_PHASES, engine->error);
                running = charge(runner, LINSWEEP_BY_WIDE, &seconds);
            }
    }
    return status;
}

static linsweep_status fetch(Runner *runner, Word offset, size_t count, Words *words) {
    if (!ARRAY_RESIZE(*words, count))
        return FAIL_NO_MEMORY(runner->engine->error);
    return queue_read(runner->engine->queue, BUFFER_SPACE, offset, words->items, count,
                      runner->engine->error);
}

static linsweep_status collect(Runner *runner, Job *job, const Sweep *sweep) {
    const Stream *stream = job->plan.stream;
    runner->engine->counts.configurations += (uint64_t)sweep->kept_high << 32 | sweep->kept_low;
    if (sweep->status == SWEEP_OVERFLOWED && sweep->flags & SWEEP_TRACE && !job->clipped &&
        sweep->trail_count > sweep->trail_capacity / 2) {
        job->plan.trail_capacity *= TRAIL_GROWTH;
        return LINSWEEP_OK;
    }
    job->loss = (Loss)sweep->lossy;
    job->reached = sweep->position ? stream_events(stream)[sweep->position - 1].due : TIME_NEVER;
    linsweep_status status = LINSWEEP_OK;
    if (sweep->status == SWEEP_PASSED && job->plan.counted)
        status = fetch(runner, sweep->winner, sweep->count_words, &job->counts);
    if (sweep->status == SWEEP_PASSED && sweep->flags & SWEEP_TRACE && status == LINSWEEP_OK) {
        Words trail = {0};
        status = fetch(runner, sweep->trail, (size_t)sweep->trail_count * WORDS_IN(Footprint), &trail);
        if (status == LINSWEEP_OK &&
            !stream_read_trail(stream, (const Footprint *)trail.items, sweep->trail_count, &job->path))
            status = FAIL_NO_MEMORY(runner->engine->error);
        ARRAY_FREE(trail);
    }
    if (status == LINSWEEP_OK)
        job->status = (SweepStatus)sweep->status;
    return status;
}

static linsweep_status load_programs(Runner *runner) {
    Program program = runner->fleet.program;
    linsweep_status status = engine_load(runner->engine, program);
    program.kernel = KERNEL_WIDE;
    return status == LINSWEEP_OK && runner->fleet.crowd != NONE ? engine_load(runner->engine, program)
                                                                : status;
}

static linsweep_status run_fleet(Runner *runner) {
    Engine *engine = runner->engine;
    linsweep_status status = fleet_upload(&runner->fleet, engine->queue, engine->error);
    double seconds = engine_lap(engine, &engine->counts.transfer_seconds);
    for (size_t i = 0; i < runner->aboard.count; i++)
        runner->aboard.items[i]->account->spent += seconds / (double)runner->aboard.count;
    if (status == LINSWEEP_OK)
        status = sail(runner);
    for (size_t i = 0; i < runner->aboard.count && status == LINSWEEP_OK; i++)
        status = collect(runner, runner->aboard.items[i], &runner->fleet.sweeps.items[i]);
    engine_lap(engine, &engine->counts.transfer_seconds);
    /* A failed allocation is a table that ran out. */
    for (size_t i = 0; i < runner->aboard.count && status == LINSWEEP_NO_MEMORY; i++)
        if (runner->aboard.items[i]->status == SWEEP_RUNNING) {
            runner->aboard.items[i]->status = SWEEP_OVERFLOWED;
            runner->aboard.items[i]->clipped = true;
        }
    return status == LINSWEEP_NO_MEMORY ? LINSWEEP_OK : status;
}

static linsweep_status run_from(Runner *runner, Job *first, const Job *end) {
    Engine *engine = runner->engine;
    linsweep_status status = engine_refresh(engine);
    if (status != LINSWEEP_OK)
        return status;
    runner->traits = engine_traits(engine);
    Fleet chosen = fleet_for(runner, &first->plan);
    runner->fleet.program = chosen.program;
    runner->fleet.crowd = chosen.crowd;
    status = load_programs(runner);
    if (status != LINSWEEP_OK)
        return status;
    fleet_clear(&runner->fleet);
    runner->aboard.count = 0;
    fill_fleet(runner, first, end);
    engine_lap(engine, &engine->counts.transfer_seconds);
    if (runner->aboard.count)
        status = run_fleet(runner);
    if (runner->borrowed) {
        queue_release(engine->queue, BUFFER_SPACE);
        court_repay(engine->court, runner->borrowed);
        runner->borrowed = 0;
    }
    return status;
}

linsweep_status run_jobs(Engine *engine, Jobs *jobs) {
    Runner runner = {.engine = engine, .job_count = jobs->count};
    for (size_t i = 0; i < jobs->count; i++) {
        Job *job = &jobs->items[i];
        Plan *plan = &job->plan;
        job->reached = TIME_NEVER;
        job->status = plan->stream->shape.event_count ? SWEEP_RUNNING : SWEEP_PASSED;
        job->clipped = plan->capacity >= LARGEST_CAPACITY;
        plan->capacity = MIN(plan->capacity, (uint64_t)LARGEST_CAPACITY);
        plan->flags |= pruning_flags(engine->options);
        if (plan->flags & SWEEP_TRACE)
            plan->trail_capacity = TRAIL_PER_EVENT * (plan->stream->shape.event_count + plan->capacity);
    }
    linsweep_status status = LINSWEEP_OK;
    for (size_t i = 0; i < jobs->count; i++)
        for (Job *job = &jobs->items[i]; job->status == SWEEP_RUNNING && status == LINSWEEP_OK;) {
            if (account_is_open(job->account))
                status = run_from(&runner, job, jobs->items + jobs->count);
            else
                job->status = SWEEP_ABANDONED;
        }
    fleet_free(&runner.fleet);
    ARRAY_FREE(runner.aboard);
    return status;
}

void jobs_clear(Jobs *jobs) {
    for (size_t i = 0; i < jobs->count; i++) {
        ARRAY_FREE(jobs->items[i].counts);
        ARRAY_FREE(jobs->items[i].path);
    }
    jobs->count = 0;
}
