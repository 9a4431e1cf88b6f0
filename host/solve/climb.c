/* Nobody can tell beforehand whether a problem is valid, and the rungs that prove one thing cannot prove the
 * other. So each rung grows by itself, and the turn goes to the one that has done the least work. */
#include "solve/climb.h"

#include "solve/windows.h"
#include "sweep/beam.h"

/* What a unit of work counts for. Most problems are valid, and the narrow rungs are the ones that show it. */
static const uint64_t weights[RUNG_COUNT] = {0, 1, 1, 3, 3, 6};

enum {
    FIRST_CAPACITY = 256,
    MOST_LEVELS = 14,
    WIDEST_THRIFT = 10,
    LEAST_WORK_LIMIT = 1 << 16,
    WORK_LIMIT_PER_EVENT = 256,
    FIRST_WINDOW = 16, /* entries */
    WINDOWS_PER_TURN = 8,
};

static bool is_tuned(const Climb *climb, Tune tune) { return tuned(climb->options, tune); }

static void give_up(Climb *climb, Reason reason, Time time) {
    climb->search->decision = (Decision){.verdict = LINSWEEP_UNKNOWN, .time = time, .reason = reason};
    climb->is_decided = true;
}

/* When all that is open at a time has returned. */
static Time end_of_open(const Problem *problem, Time time) {
    Time end = time;
    for (size_t i = 0; i < problem->entries.count && problem->entries.items[i].call <= time; i++)
        if (problem->entries.items[i].kind == ENTRY_LIVE)
            end = MAX(end, problem->entries.items[i].due);
    return end;
}

static void decide_invalid(Climb *climb, Time time, linsweep_settler method) {
    if (climb->search->problem.looks_ahead)
        time = end_of_open(&climb->search->problem, time);
    /* A second pass only looks for the path, so the two must agree. */
    climb->search->decision = (Decision){
        .verdict = climb->passed ? LINSWEEP_ERROR : LINSWEEP_INVALID, .time = time, .method = method};
    climb->is_decided = true;
}

/* Only a lane can trace. After another kernel has passed, the same rung runs again for the path. */
static void decide_valid(Climb *climb, linsweep_settler method, Path *path) {
    Search *search = climb->search;
    if (climb->stream.cut != TIME_NEVER) {
        give_up(climb, REASON_LIMIT, climb->stuck);
        return;
    }
    if (!climb->passed)
        search->decision = (Decision){.verdict = LINSWEEP_VALID, .time = TIME_NEVER, .method = method};
    climb->is_decided = climb->traces || !search->wants_path;
    climb->passed = climb->traces = true;
    if (climb->is_decided) {
        search->path = *path;
        *path = (Path){0};
    }
}

static bool has_crashed(const Problem *problem) {
    for (size_t i = 0; i < problem->entries.count; i++)
        if (problem->entries.items[i].kind == ENTRY_CRASHED)
            return true;
    return false;
}

static bool is_narrow(RungName name) { return name == RUNG_THRIFTY || name == RUNG_NARROW; }

void climb_begin(Climb *climb, Search *search, const Options *options, bool can_trace) {
    *climb = (Climb){.search = search, .options = options};
    const Problem *problem = &climb->search->problem;
    bool reuses = problem->finite && !is_tuned(climb, TUNE_NO_RELAXED), transitions = problem->state_count;
    climb->stuck = TIME_NEVER;
    climb->traces =
        search->wants_path && can_trace && !is_tuned(climb, TUNE_GROUP) && !is_tuned(climb, TUNE_WIDE);
    if (transitions && !is_tuned(climb, TUNE_NO_PIECES))
        climb->pieces = pieces_new(problem, climb->options);
    climb->stream.cut = TIME_NEVER;
    climb->rungs[RUNG_PIECES].open = climb->pieces;
    climb->rungs[RUNG_NARROW].open = !is_tuned(climb, TUNE_NO_NARROW);
    climb->rungs[RUNG_THRIFTY].open = climb->rungs[RUNG_NARROW].open && has_crashed(problem);
    climb->rungs[RUNG_NARROW].work =
        climb->rungs[RUNG_THRIFTY].open; /* so that the cheaper bounds go first */
    climb->rungs[RUNG_LOOSE].open = transitions && reuses && !is_tuned(climb, TUNE_NO_LOOSE);
    climb->rungs[RUNG_RELAXED].open = true;
    climb->rungs[RUNG_WINDOWS].open = transitions && !is_tuned(climb, TUNE_NO_WINDOWS);
    if (problem->beyond_limit || problem->start.count > MOST_STATE_WORDS)
        give_up(climb, REASON_LIMIT, TIME_NEVER);
}

void climb_end(Climb *climb) {
    for (int i = 0; i < RUNG_COUNT; i++)
        ARRAY_FREE(climb->rungs[i].counted);
    for (size_t i = 0; i < climb->windows.count; i++)
        stream_release(&climb->windows.items[i]);
    ARRAY_FREE(climb->windows);
    stream_release(&climb->stream);
    pieces_free(climb->pieces);
    climb->pieces = NULL;
}

/* ---- Posting sweeps ---- */

static uint64_t capacity_at(const Climb *climb, Word level) {
    return (uint64_t)(is_tuned(climb, TUNE_TINY) ? 2 : FIRST_CAPACITY) << 2 * MIN(level, (Word)MOST_LEVELS);
}

/* A sweep that drops nothing can be slow without overflowing, so it must give way while the narrow rung is
 * open. */
static Job lossless_job(Climb *climb, const EventStream *stream, size_t peers) {
    const Rung *rung = &climb->rungs[climb->turn];
    uint64_t least = LEAST_WORK_LIMIT + (uint64_t)WORK_LIMIT_PER_EVENT * stream->shape.event_count;
    uint64_t due = 4 * climb->rungs[RUNG_NARROW].work / weights[climb->turn] / peers;
    return (Job){.plan = {.stream = stream,
                          .counted = rung->counted.items,
                          .flags = SWEEP_LOSSLESS,
                          .width = NONE,
                          .capacity = capacity_at(climb, rung->level)},
                 .budget = climb->turn_budget,
                 .work_limit = climb->rungs[RUNG_NARROW].open || climb->turn != RUNG_RELAXED
                                   ? MAX(MAX(least, due), 2 * rung->work / peers)
                                   : 0,
                 .refutes = true};
}

static bool post_bound(Climb *climb, Jobs *jobs) {
    Rung *rung = &climb->rungs[climb->turn];
    bool reuses = climb->search->problem.finite && !is_tuned(climb, TUNE_NO_RELAXED);
    if (reuses && !rung->counted.items && !words_fill(&rung->counted, climb->stream.shape.count_words + 1, 0))
        return false;
    Job job = lossless_job(climb, &climb->stream, 1);
    job.plan.flags |= climb->turn == RUNG_LOOSE ? SWEEP_REUSE_LIVE : climb->traces ? SWEEP_TRACE : 0;
    return ARRAY_PUSH(*jobs, job);
}

/* Overlapping windows, from one that ends where the search is stuck. All before that is valid. */
static bool post_windows(Climb *climb, Jobs *jobs) {
    const Problem *problem = &climb->search->problem;
    Rung *rung = &climb->rungs[RUNG_WINDOWS];
    size_t count = problem->entries.count, half = (size_t)(is_tuned(climb, TUNE_TINY) ? 1 : FIRST_WINDOW)
                                                  << rung->level;
    size_t last = climb->stuck == TIME_NEVER ? MIN(half, count) : first_call_after(problem, climb->stuck);
    size_t tiles = MIN((count - last + half - 1) / half + 1, (size_t)WINDOWS_PER_TURN);
    rung->open = 2 * half < count;
    WindowMaker maker = {0};
    bool ok = ARRAY_RESERVE(climb->windows, tiles);
    size_t count_words = 0;
    for (size_t i = 0; ok && i < tiles; i++, last += half) {
        EventStream *stream = &climb->windows.items[climb->windows.count++];
        *stream = (EventStream){0};
        Window window = {MIN(last - MIN(last, 2 * half), count - 1), MIN(last, count)};
        ok = window_build(&maker, problem, window, true, stream);
        count_words = MAX(count_words, stream->shape.count_words);
    }
    ARRAY_FREE(maker.pending);
    ok = ok && words_fill(&rung->counted, count_words + 1, 0);
    for (size_t i = 0; ok && i < tiles; i++) {
        Job job = lossless_job(climb, &climb->windows.items[i], tiles);
        job.plan.capacity += job.plan.stream->shape.state_count;
        ok = ARRAY_PUSH(*jobs, job);
    }
    return ok;
}

static bool post(Climb *climb, Jobs *jobs) {
    Job job = {.plan.flags = climb->traces ? SWEEP_TRACE : 0, .budget = climb->turn_budget};
    if (climb->turn == RUNG_PIECES)
        return pieces_post(climb->pieces, job, jobs);
    if (climb->turn == RUNG_WINDOWS)
        return post_windows(climb, jobs);
    if (!climb->stream.kernels && !stream_build(&climb->stream, &climb->search->problem))
        return false;
    if (!is_narrow(climb->turn))
        return post_bound(climb, jobs);
    const Rung *rung = &climb->rungs[climb->turn];
    BeamSize size = {rung->level, rung->room_level, climb->turn == RUNG_THRIFTY, is_tuned(climb, TUNE_TINY)};
    job.plan = beam_plan(&climb->stream, size, job.plan.flags);
    job.refutes = true;
    return ARRAY_PUSH(*jobs, job);
}

RungName climb_next_rung(const Climb *climb) {
    const Rung *rungs = climb->rungs;
    RungName next = RUNG_COUNT;
    for (RungName i = 0; i < RUNG_COUNT; i++)
        if (rungs[i].open && !rungs[i].is_running &&
            (next == RUNG_COUNT || rungs[i].work * weights[i] < rungs[next].work * weights[next]))
            next = i;
    return next;
}

Turn climb_take_turn(Climb *climb, TimeBudget *budget, Jobs *jobs) {
    Rung *rungs = climb->rungs;
    Turn turn = {climb_next_rung(climb), jobs->count, 0};
    climb->turn = turn.rung;
    climb->turn_budget = budget;
    double began = clock_seconds();
    if (!budget_is_open(budget)) {
        give_up(climb, REASON_TIMEOUT, climb->stuck);
    } else if ((!rungs[RUNG_NARROW].open && !rungs[RUNG_RELAXED].open) || !post(climb, jobs)) {
        give_up(climb, REASON_MEMORY, climb->stuck);
        jobs->count = turn.first_job;
    } else {
        rungs[turn.rung].is_running = true;
    }
    turn.job_count = jobs->count - turn.first_job;
    budget->spent += clock_seconds() - began;
    return turn;
}

/* ---- Reading their results ---- */

static bool is_overused(const Class *class, const Word *counts) {
    return counts[class->field.word] >> class->field.shift & (class->field.mask + 1);
}

/* Counts the overused classes that have the fewest members, which are the likeliest to run out. False if the
 * path overused none. */
static bool refine(const Climb *climb, Rung *rung, const Job *job) {
    const EventStream *stream = &climb->stream;
    const Class *classes = stream->classes.items;
    Word fewest = NONE;
    for (size_t i = 0; job->counts.count && i < stream->classes.count; i++)
        if (is_overused(&classes[i], job->counts.items))
            fewest = MIN(fewest, classes[i].count);
    for (size_t i = 0; fewest != NONE && i < stream->classes.count; i++)
        if (is_tuned(climb, TUNE_NO_REFINEMENT) ||
            (is_overused(&classes[i], job->counts.items) && classes[i].count / 2 < fewest))
            rung->counted.items[classes[i].field.word] |= classes[i].field.mask << classes[i].field.shift;
    return fewest != NONE;
}

static void digest_bound(Climb *climb, Job *job) {
    Rung *rung = &climb->rungs[climb->turn];
    if (job->status == SWEEP_PASSED && !refine(climb, rung, job)) {
        if (climb->turn == RUNG_LOOSE)
            rung->open = false;
        else
            decide_valid(climb, job->method, &job->path);
    } else if (job->status != SWEEP_PASSED && job->status != SWEEP_ABANDONED) {
        rung->level++;
        rung->open = !job->clipped;
    }
}

static void digest_narrow(Climb *climb, Job *job) {
    if (job->status == SWEEP_PASSED) {
        decide_valid(climb, job->method, &job->path);
        return;
    }
    Rung *rung = &climb->rungs[climb->turn];
    rung->level += job->loss == LOSS_NO_ROOM ? 1 : 2;
    rung->room_level += job->loss == LOSS_NO_ROOM;
    /* Thrift is a guess that width cannot always mend. */
    rung->open = !job->clipped && (climb->turn == RUNG_NARROW || rung->level <= WIDEST_THRIFT);
    /* Windows are for what the sweeps of the whole cannot reach, so they wait for a few of those. */
    if (!climb->rungs[RUNG_WINDOWS].work && !is_tuned(climb, TUNE_TINY))
        climb->rungs[RUNG_WINDOWS].work = job->work;
}

static void digest_pieces(Climb *climb, Job *jobs) {
    PiecesState state = pieces_digest(climb->pieces, jobs, &climb->stuck);
    if (state == PIECES_GO_ON)
        return;
    Path path = {0};
    if (state == PIECES_JOINED && pieces_path(climb->pieces, &path))
        decide_valid(climb, jobs[0].method, &path);
    ARRAY_FREE(path);
    pieces_free(climb->pieces);
    climb->pieces = state == PIECES_JOINED && !climb->is_decided
                        ? pieces_new(&climb->search->problem, climb->options)
                        : NULL;
    climb->rungs[RUNG_PIECES].open = climb->pieces;
    /* A window can refute the piece that failed, without sweeping all that precedes it. */
    for (RungName i = RUNG_THRIFTY; i < RUNG_WINDOWS && !is_tuned(climb, TUNE_TINY); i++)
        climb->rungs[i].work = climb->rungs[RUNG_PIECES].work / weights[i];
}

void climb_digest(Climb *climb, Turn turn, Jobs *all) {
    Job *jobs = all->items + turn.first_job;
    climb->turn = turn.rung;
    climb->rungs[turn.rung].is_running = false;
    for (size_t i = 0; i < turn.job_count; i++) {
        const Job *job = &jobs[i];
        climb->work += job->work;
        climb->rungs[climb->turn].work += job->work + job->plan.stream->shape.event_count + 1;
        if (job->refutes && job_refuted(job)) {
            decide_invalid(climb, job->reached, job->method);
            return;
        }
    }
    bool exact = is_narrow(climb->turn) || (climb->turn == RUNG_RELAXED && !climb->rungs[RUNG_NARROW].open);
    if (exact && jobs->reached != TIME_NEVER && (climb->stuck == TIME_NEVER || jobs->reached > climb->stuck))
        climb->stuck = jobs->reached;
    if (climb->turn == RUNG_PIECES) {
        digest_pieces(climb, jobs);
    } else if (is_narrow(climb->turn)) {
        digest_narrow(climb, jobs);
    } else if (climb->turn != RUNG_WINDOWS) {
        digest_bound(climb, jobs);
    } else {
        climb->rungs[RUNG_WINDOWS].level++;
        while (climb->windows.count)
            stream_release(&climb->windows.items[--climb->windows.count]);
    }
}
