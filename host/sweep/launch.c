#include "sweep/launch.h"

#include "base/status.h"

#include <assert.h>

enum {
    GPU_ITEMS_PER_UNIT = 1024,
    CPU_ITEMS_PER_CORE = 8,
    LARGEST_TEAM = 1 << 19,
    LONGEST_RUN = 64,
    FIRST_MEMBER_LIMIT = 1024,
    /* Each member of a team can leave a run of candidates unused, so there are several for each. */
    RUNS_PER_MEMBER = 4,
    CAPACITY_PER_CANDIDATE = 4,
    MOST_GPU_CANDIDATES = 1 << 22,
    MOST_CPU_CANDIDATES = 1 << 14,
};

Program program_for(const Plan *plan, ProgramKind kind) {
    return (Program){plan->stream->kernels, kind, plan->stream->shape.slot_count > SLOTS_PER_WORD};
}

Team group_team(const DeviceTraits *traits, ProgramKind kind) { return (Team){team_size(traits, kind), 1}; }

Team wide_team(const DeviceTraits *traits, uint32_t cores, uint64_t capacity) {
    if (!traits->is_parallel) {
        Word size = CPU_ITEMS_PER_CORE * (traits->is_host ? cores : traits->units);
        return (Team){size, (Word)MIN(capacity / size / RUNS_PER_MEMBER + 1, (uint64_t)LONGEST_RUN)};
    }
    uint64_t items = MIN(MIN((uint64_t)traits->units * GPU_ITEMS_PER_UNIT, (uint64_t)LARGEST_TEAM), capacity);
    return (Team){(Word)((items + traits->lane_group - 1) / traits->lane_group * traits->lane_group), 1};
}

/* Hands out the workspace in whole Bits. */
static Word carve(uint64_t *space, uint64_t words) {
    Word offset = (Word)*space;
    *space += words + words % 2;
    return offset;
}

static uint64_t slot_words(const Launch *launch) {
    return launch->program.many_slots ? MOST_SLOTS / SLOTS_PER_WORD : 1;
}

/* The team's part comes last, so that a sweep can change teams and keep the rest. */
static void lay_out_team(const Launch *launch, Sweep *sweep, uint64_t *space) {
    Team team = launch->team;
    Word more = team.run > 1 ? MIN(sweep->capacity, (Word)MOST_CPU_CANDIDATES)
                             : MIN(sweep->capacity / CAPACITY_PER_CANDIDATE, (Word)MOST_GPU_CANDIDATES);
    sweep->candidate_run = team.run;
    sweep->candidate_capacity = team.size ? RUNS_PER_MEMBER * team.size * team.run + more : 0;
    sweep->candidate_cell_count = team.size ? FRONTIER_CELLS_FOR(sweep->candidate_capacity) : 0;
    sweep->candidates = carve(space, (uint64_t)sweep->candidate_capacity * sweep->stride);
    sweep->candidate_cells =
        carve(space, FRONTIER_CELL_WORDS(slot_words(launch)) * sweep->candidate_cell_count);
    sweep->grain = MAX(team.size / RUNS_PER_MEMBER, 1U);
    if (sweep->phase == PHASE_CLEAR)
        sweep->end = MAX(MAX(MAX(sweep->cell_count, sweep->candidate_cell_count), sweep->state_count),
                         MAX(MAX(sweep->class_count, sweep->count_words), sweep->cursor + 1));
}

static Sweep lay_out(const Launch *launch, const Plan *plan, uint64_t *space) {
    Sweep sweep = plan->stream->shape;
    uint64_t n = slot_words(launch);
    uint64_t stride = CONFIGURATION_WORDS(n) + sweep.count_words + sweep.state_words +
                      (uint64_t)sweep.progress_words * sweep.slot_count;
    stride += stride % 2;
    sweep.stride = (Word)stride;
    sweep.flags |= plan->flags;
    sweep.width = plan->width;
    sweep.slack = plan->slack;
    sweep.capacity = (Word)plan->capacity;
    sweep.member_limit = MIN(sweep.capacity, (Word)(plan->starts_tiny ? 1 : FIRST_MEMBER_LIMIT));
    sweep.cell_count = FRONTIER_CELLS_FOR(sweep.member_limit);
    sweep.trail_capacity = (Word)plan->trail_capacity;
    sweep.trail_threshold = sweep.trail_capacity / 3;
    sweep.large_round = NONE;
    sweep.table = carve(space, TABLE_WORDS(n));
    sweep.slots = carve(space, SLOT_ENTRY_WORDS(n) * sweep.slot_count);
    sweep.states = carve(space, STATE_ENTRY_WORDS(n) * sweep.state_count);
    sweep.classes = carve(space, CLASS_ENTRY_WORDS(n) * sweep.class_count);
    sweep.retained = carve(space, sweep.count_words);
    sweep.cells = carve(space, FRONTIER_CELL_WORDS(n) * FRONTIER_CELLS_FOR(plan->capacity));
    sweep.halves = carve(space, 2 * (plan->capacity + 1) * stride);
    sweep.trail = carve(space, plan->trail_capacity * WORDS_IN(TrailStep));
    lay_out_team(launch, &sweep, space);
    return sweep;
}

uint64_t launch_space_for(const Launch *launch, const Plan *plan) {
    uint64_t space = 0;
    lay_out(launch, plan, &space);
    return space;
}

void launch_change_team(Launch *launch, Team team) {
    assert(launch->sweeps.count == 1);
    launch->team = team;
    launch->space = launch->sweeps.items->candidates;
    lay_out_team(launch, launch->sweeps.items, &launch->space);
}

bool launch_add(Launch *launch, Job *job) {
    const Plan *plan = &job->plan;
    const EventStream *stream = plan->stream;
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
    Word *offsets[] = {&sweep.events, &sweep.actions, &sweep.fields, &sweep.pool,
                       &sweep.start,  &sweep.guards,  &sweep.counted};
    for (size_t i = 0; i < LENGTH(offsets); i++)
        *offsets[i] += launch->last_offset;
    sweep.counted = plan->counted ? counted : sweep.counted;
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

Submission launch_submission(Launch *launch, ProgramKind kind, Word budget) {
    for (size_t i = 0; i < launch->sweeps.count; i++) {
        Sweep *sweep = &launch->sweeps.items[i];
        sweep->work = sweep->work_before_step = sweep->paused = sweep->groups_run = 0;
    }
    Program program = {launch->program.set, kind, launch->program.many_slots};
    return (Submission){program,       launch->input.items,        launch->input.count,
                        launch->space, RECORDS_OF(launch->sweeps), budget};
}

static bool makes_sense(const Sweep *sweep) {
    return sweep->status <= SWEEP_ABANDONED && (sweep->status != SWEEP_RUNNING || sweep->work) &&
           sweep->position <= sweep->event_count && sweep->count <= sweep->capacity;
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
        all_work += sweeps[i].work;
    }
    for (size_t i = 0; i < launch->jobs.count; i++) {
        Job *job = launch->jobs.items[i];
        job->work += sweeps[i].work;
        job->method = sweeps[i].work ? MAX(job->method, method) : job->method;
        job->budget->spent += seconds * (launch->jobs.count == 1 ? 1 : sweeps[i].work / all_work);
        job->budget->closed |= job->refutes && sweeps[i].status == SWEEP_DIED && !sweeps[i].lossy;
    }
    for (size_t i = 0; i < launch->jobs.count; i++)
        if (sweeps[i].status == SWEEP_RUNNING && !job_may_go_on(launch->jobs.items[i]))
            sweeps[i].status = SWEEP_ABANDONED;
    return LINSWEEP_OK;
}

bool launch_is_running(const Launch *launch) {
    for (size_t i = 0; i < launch->sweeps.count; i++)
        if (launch->sweeps.items[i].status == SWEEP_RUNNING)
            return true;
    return false;
}

uint64_t conclude_job(Job *job, const Sweep *sweep) {
    job->status = (SweepStatus)sweep->status;
    job->loss = (Loss)sweep->lossy;
    job->reached = sweep->position ? stream_events(job->plan.stream)[sweep->position - 1].due : TIME_NEVER;
    bool in_mid_return = sweep->status == SWEEP_OVERFLOWED || sweep->status == SWEEP_ABANDONED;
    return ((uint64_t)sweep->kept_high << 32 | sweep->kept_low) + (in_mid_return ? sweep->count : 0);
}
