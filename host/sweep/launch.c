#include "sweep/launch.h"

#include "base/status.h"

#include <assert.h>

enum {
    GPU_ITEMS_PER_UNIT = 1024,
    CPU_ITEMS_PER_CORE = 8,
    MOST_WIDE_ITEMS = 1 << 19,
    LONGEST_RUN = 64,
    FIRST_MEMBER_LIMIT = 1024, /* of a frontier's hash table, before it has grown */
    /* Each work-item can leave a run of candidates unused, so there are several runs for each. */
    RUNS_PER_ITEM = 4,
    CAPACITY_PER_CANDIDATE = 4,
    MOST_GPU_CANDIDATES = 1 << 22,
    MOST_CPU_CANDIDATES = 1 << 14,
};

Program program_for(const Plan *plan, ProgramKind kind) {
    return (Program){plan->stream->kernels, kind, plan->stream->shape.slot_count > SLOTS_PER_WORD};
}

Parallelism group_parallelism(const DeviceTraits *traits, ProgramKind kind) {
    return (Parallelism){sweep_group_size(traits, kind), 1};
}

Parallelism wide_parallelism(const DeviceTraits *traits, uint32_t cores, uint64_t capacity) {
    if (!traits->is_parallel) {
        Word items = CPU_ITEMS_PER_CORE * (traits->is_host ? cores : traits->units);
        return (Parallelism){items, (Word)MIN(capacity / items / RUNS_PER_ITEM + 1, (uint64_t)LONGEST_RUN)};
    }
    uint64_t wanted =
        MIN(MIN((uint64_t)traits->units * GPU_ITEMS_PER_UNIT, (uint64_t)MOST_WIDE_ITEMS), capacity);
    uint64_t groups = (wanted + traits->lane_group - 1) / traits->lane_group;
    return (Parallelism){(Word)(groups * traits->lane_group), 1};
}

/* ---- Laying out ---- */

/* Takes so many words from the end of the workspace, and returns their offset, which is aligned for Bits. */
static Word take_space(uint64_t *space, uint64_t words) {
    assert(*space % WORDS_IN(Bits) == 0);
    Word offset = (Word)*space;
    *space += words + words % 2;
    return offset;
}

static uint64_t slot_words(const Launch *launch) {
    return launch->program.many_slots ? MOST_SLOTS / SLOTS_PER_WORD : 1;
}

/* PHASE_CLEAR has an index for each entry of the longest table, and must have one left to cover. */
static Word end_of_clearing(const Sweep *sweep) {
    const SweepInputShape *shape = &sweep->shape;
    Word cells = MAX(sweep->frontier.cell_count, sweep->candidates.cell_count);
    Word entries = MAX(MAX(shape->state_count, shape->class_count), shape->count_words);
    return MAX(MAX(cells, entries), sweep->progress.cursor.next + 1);
}

/* The candidates come last in the workspace, so that a sweep can change its parallelism and keep the rest. */
static void lay_out_candidates(const Launch *launch, Sweep *sweep, uint64_t *space) {
    Word items = launch->parallelism.items, run = launch->parallelism.run, capacity = sweep->task.capacity;
    Word more = run > 1 ? MIN(capacity, (Word)MOST_CPU_CANDIDATES)
                        : MIN(capacity / CAPACITY_PER_CANDIDATE, (Word)MOST_GPU_CANDIDATES);
    SweepCandidates *candidates = &sweep->candidates;
    candidates->run = run;
    candidates->capacity = items ? RUNS_PER_ITEM * items * run + more : 0;
    candidates->cell_count = items ? FRONTIER_CELLS_FOR(candidates->capacity) : 0;
    candidates->grain = MAX(items / RUNS_PER_ITEM, 1U);
    sweep->space.candidates = take_space(space, (uint64_t)candidates->capacity * sweep->space.stride);
    sweep->space.candidate_cells =
        take_space(space, FRONTIER_CELL_WORDS(slot_words(launch)) * candidates->cell_count);
    if (sweep->progress.cursor.phase == PHASE_CLEAR)
        sweep->progress.cursor.end = end_of_clearing(sweep);
}

/* A new sweep's record, with its tables from `*space` on. Its input offsets still count from its stream. */
static Sweep lay_out(const Launch *launch, const Plan *plan, uint64_t *space) {
    const SweepInputShape *shape = &plan->stream->shape;
    Word member_limit = (Word)MIN(plan->capacity, (uint64_t)(plan->starts_tiny ? 1 : FIRST_MEMBER_LIMIT));
    Sweep sweep = {
        .shape = *shape,
        .input = plan->stream->offsets,
        .task = {plan->flags, plan->width, plan->slack, (Word)plan->capacity, .large_round = NONE},
        .progress.cursor.phase = PHASE_CLEAR,
        .frontier = {.member_limit = member_limit, .cell_count = FRONTIER_CELLS_FOR(member_limit)},
        .trail = {.capacity = (Word)plan->trail_capacity, .threshold = (Word)plan->trail_capacity / 3},
        .result.status = SWEEP_RUNNING};
    uint64_t n = slot_words(launch);
    uint64_t stride = CONFIGURATION_WORDS(n) + shape->count_words + shape->state_words +
                      (uint64_t)shape->progress_words * shape->slot_count;
    stride += stride % 2;
    sweep.space.stride = (Word)stride;
    sweep.space.sets = take_space(space, SLOT_SETS_WORDS(n) + TRIM_HISTOGRAM_WORDS);
    sweep.space.slots = take_space(space, SLOT_ENTRY_WORDS(n) * shape->slot_count);
    sweep.space.states = take_space(space, STATE_ENTRY_WORDS(n) * shape->state_count);
    sweep.space.classes = take_space(space, CLASS_ENTRY_WORDS(n) * shape->class_count);
    sweep.space.retained = take_space(space, shape->count_words);
    sweep.space.cells = take_space(space, FRONTIER_CELL_WORDS(n) * FRONTIER_CELLS_FOR(plan->capacity));
    sweep.space.halves = take_space(space, 2 * (plan->capacity + 1) * stride);
    sweep.space.trail = take_space(space, plan->trail_capacity * WORDS_IN(TrailStep));
    lay_out_candidates(launch, &sweep, space);
    return sweep;
}

uint64_t launch_space_for(const Launch *launch, const Plan *plan) {
    uint64_t space = 0;
    lay_out(launch, plan, &space);
    return space;
}

void launch_change_parallelism(Launch *launch, Parallelism parallelism) {
    assert(launch->sweeps.count == 1);
    launch->parallelism = parallelism;
    launch->space = launch->sweeps.items->space.candidates;
    lay_out_candidates(launch, launch->sweeps.items, &launch->space);
    assert(launch->space <= UINT32_MAX);
}

bool launch_add(Launch *launch, Job *job) {
    const Plan *plan = &job->plan;
    const EventStream *stream = plan->stream;
    assert(stream->shape.event_count && plan->capacity && plan->width);
    assert(stream->shape.slot_count <= slot_words(launch) * SLOTS_PER_WORD);
    if ((!launch->input.count && !words_fill(&launch->input, INPUT_HEADER_WORDS, 0)) ||
        !ARRAY_RESERVE(launch->jobs, launch->jobs.count + 1) ||
        !ARRAY_RESERVE(launch->sweeps, launch->jobs.count + 1))
        return false;
    if (stream != launch->last_stream) {
        launch->last_offset = (Word)launch->input.count;
        if (!words_append(&launch->input, stream->words.items, stream->words.count))
            return false;
        launch->last_stream = stream;
    }
    Word counted = (Word)launch->input.count;
    if (plan->counted && !words_append(&launch->input, plan->counted, stream->shape.count_words))
        return false;
    Sweep sweep = lay_out(launch, plan, &launch->space);
    assert(launch->space <= UINT32_MAX);
    SweepInputOffsets *in = &sweep.input;
    Word *offsets[] = {&in->events, &in->actions, &in->fields, &in->pool,
                       &in->start,  &in->guards,  &in->counted};
    for (size_t i = 0; i < LENGTH(offsets); i++)
        *offsets[i] += launch->last_offset;
    if (plan->counted)
        in->counted = counted;
    launch->jobs.items[launch->jobs.count++] = job;
    launch->sweeps.items[launch->sweeps.count++] = sweep;
    return true;
}

void launch_clear(Launch *launch) {
    launch->input.count = launch->jobs.count = launch->sweeps.count = launch->space = 0;
    launch->last_stream = NULL;
}

void launch_free(Launch *launch) {
    ARRAY_FREE(launch->input);
    ARRAY_FREE(launch->jobs);
    ARRAY_FREE(launch->sweeps);
}

/* ---- Sending and receiving ---- */

Submission launch_submission(Launch *launch, ProgramKind kind, Word budget) {
    for (size_t i = 0; i < launch->sweeps.count; i++)
        launch->sweeps.items[i].launch = (SweepLaunchState){0};
    Program program = {launch->program.set, kind, launch->program.many_slots};
    return (Submission){program,       launch->input.items,        launch->input.count,
                        launch->space, RECORDS_OF(launch->sweeps), budget};
}

/* A faulty device must give an error, and not an endless loop or an index out of bounds. */
static bool makes_sense(const Sweep *sweep) {
    return sweep->result.status <= SWEEP_ABANDONED &&
           (sweep->result.status != SWEEP_RUNNING || sweep->launch.work) &&
           sweep->progress.position <= sweep->shape.event_count &&
           sweep->frontier.count <= sweep->task.capacity;
}

linsweep_status launch_account(Launch *launch, ProgramKind kind, double seconds, const DeviceTraits *traits,
                               linsweep_error *error) {
    linsweep_settler method = kind == PROGRAM_LANE   ? LINSWEEP_BY_LANE
                              : kind == PROGRAM_WIDE ? LINSWEEP_BY_WIDE
                                                     : LINSWEEP_BY_GROUP;
    Sweep *sweeps = launch->sweeps.items;
    double all_work = 1;
    for (size_t i = 0; i < launch->jobs.count; i++) {
        if (!makes_sense(&sweeps[i]))
            return FAIL(error, LINSWEEP_DEVICE_FAILED, "%s: the device failed: a sweep made no progress",
                        traits->name);
        all_work += sweeps[i].launch.work;
    }
    for (size_t i = 0; i < launch->jobs.count; i++) {
        Job *job = launch->jobs.items[i];
        job->work += sweeps[i].launch.work;
        job->method = sweeps[i].launch.work ? MAX(job->method, method) : job->method;
        job->budget->spent += seconds * (launch->jobs.count == 1 ? 1 : sweeps[i].launch.work / all_work);
        job->budget->closed |=
            job->refutes && sweeps[i].result.status == SWEEP_DIED && sweeps[i].result.loss == LOSS_NONE;
    }
    for (size_t i = 0; i < launch->jobs.count; i++)
        if (sweeps[i].result.status == SWEEP_RUNNING && !job_may_go_on(launch->jobs.items[i]))
            sweeps[i].result.status = SWEEP_ABANDONED;
    return LINSWEEP_OK;
}

static Time time_reached(const Job *job, const Sweep *sweep) {
    Word position = sweep->progress.position;
    return position ? stream_events(job->plan.stream)[position - 1].due : TIME_NEVER;
}

linsweep_status launch_check_faults(const Launch *launch, DeviceSession *session) {
    for (size_t i = 0; i < launch->sweeps.count; i++) {
        const Sweep *sweep = &launch->sweeps.items[i];
        if (sweep->fault.cause)
            return session_check_fault(session, &sweep->fault, time_reached(launch->jobs.items[i], sweep));
    }
    return LINSWEEP_OK;
}

bool launch_is_running(const Launch *launch) {
    for (size_t i = 0; i < launch->sweeps.count; i++)
        if (launch->sweeps.items[i].result.status == SWEEP_RUNNING)
            return true;
    return false;
}

uint64_t conclude_job(Job *job, const Sweep *sweep) {
    assert(sweep->result.status != SWEEP_RUNNING);
    job->status = (SweepStatus)sweep->result.status;
    job->loss = (Loss)sweep->result.loss;
    job->reached = time_reached(job, sweep);
    bool in_mid_return = job->status == SWEEP_OVERFLOWED || job->status == SWEEP_ABANDONED;
    return configurations_kept(sweep) + (in_mid_return ? sweep->frontier.count : 0);
}
