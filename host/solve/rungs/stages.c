/* Stages: proves a long problem of any model valid with a beam that sweeps it a short stretch at a time.
 *
 * A beam over the whole problem must be as wide as its hardest moment needs, and starts again whenever it
 * dies. Here each stage starts from the state that the order so far has left, with the entries that it has
 * not taken. If the stage passes, most of its path joins the order; the end is dropped, since what comes next
 * may tell against it. If it fails, it is swept with a wider beam, and then from ever further back.
 *
 * The order is a real one. Each entry is taken at most once, and none is left between two substeps. The state
 * comes from the model's step. An entry that a stage leaves for the next has not returned before anything
 * that the stage took was called, since its path keeps real time. A failure proves nothing. */
#include "device/kernels.h"
#include "solve/rungs/common/subproblem.h"
#include "solve/rungs/rung.h"
#include "sweep/beam.h"

#include <string.h>

/* In entries. Each stage's stream has a copy of the pool, so a large pool makes them longer. */
enum { STAGE_LENGTH = 512, TINY_STAGE_LENGTH = 3, POOL_WORDS_PER_ENTRY = 512 };
enum { LEAST_STAGES = 4, TINY_LEAST_STAGES = 2 };
enum { OVERLAP = 48, TINY_OVERLAP = 1 }; /* in entries: the end of a stage that is not kept */
/* From this many failures in a row on, the stages before are undone too. */
enum { FAILURES_BEFORE_UNDOING = 3, MOST_FAILURES = 12, LAST_LEVEL = 11 };

/* Where a stage starts. */
typedef struct {
    size_t steps;  /* of the order */
    size_t next;   /* no entry from here on is taken */
    size_t oldest; /* every entry before this that must take effect has */
} Checkpoint;

typedef struct {
    const Problem *problem;
    size_t length, overlap;
    Path order;                    /* origins are indices of entries */
    ARRAY(Checkpoint) checkpoints; /* empty before the first turn */
    Words states;                  /* one for each of those */
    bool *is_taken;                /* by entry */
    size_t end;                    /* the stage has the returns before this entry's call */
    BeamSize beam;
    Word failures; /* of this stage; each gives it more of the earlier crashed operations */
    EventStream stream;
} StagesRung;

static size_t stage_length(const Problem *problem, const Options *options) {
    return tuned(options, TUNE_TINY) ? TINY_STAGE_LENGTH
                                     : MAX((size_t)STAGE_LENGTH, problem->pool.count / POOL_WORDS_PER_ENTRY);
}

/* A problem of transitions has pieces instead, which are swept in parallel. Only the lane kernel records
 * paths. */
static bool applies(const Problem *problem, const Options *options) {
    size_t least = tuned(options, TUNE_TINY) ? TINY_LEAST_STAGES : LEAST_STAGES;
    return !problem->state_count && !problem->has_processes && problem->kernels->steps &&
           !tuned(options, TUNE_NO_PIECES) && !tuned(options, TUNE_GROUP) && !tuned(options, TUNE_WIDE) &&
           problem->entries.count >= least * stage_length(problem, options);
}

static void release(void *state) {
    StagesRung *rung = state;
    ARRAY_FREE(rung->order);
    ARRAY_FREE(rung->checkpoints);
    ARRAY_FREE(rung->states);
    free(rung->is_taken);
    stream_release(&rung->stream);
    *rung = (StagesRung){0};
}

static bool open_stages(StagesRung *rung, const Problem *problem, const Options *options) {
    rung->problem = problem;
    rung->beam.lazy_crashes = true;
    rung->end = rung->length = stage_length(problem, options);
    rung->overlap = tuned(options, TUNE_TINY) ? TINY_OVERLAP : OVERLAP;
    rung->is_taken = calloc(problem->entries.count, sizeof *rung->is_taken);
    return rung->is_taken && words_append(&rung->states, problem->start.items, problem->start.count) &&
           ARRAY_PUSH(rung->checkpoints, (Checkpoint){0});
}

static Checkpoint last_checkpoint(const StagesRung *rung) {
    return rung->checkpoints.items[rung->checkpoints.count - 1];
}

static const Word *last_state(const StagesRung *rung) {
    return rung->states.items + rung->states.count - rung->problem->start.count;
}

/* ---- Sweeping a stage ---- */

static bool build_stage(StagesRung *rung) {
    const Problem *problem = rung->problem;
    const Entry *entries = problem->entries.items;
    Checkpoint from = last_checkpoint(rung);
    size_t recent = from.next - MIN(from.next, rung->length << rung->failures);
    Problem part = {0};
    bool ok = true;
    for (size_t i = MIN(from.oldest, recent); ok && i < rung->end; i++) {
        Entry entry = entries[i];
        entry.origin = (uint32_t)i;
        if (!rung->is_taken[i] &&
            (entry.kind == ENTRY_LIVE || (i >= recent && entry.due >= entries[from.oldest].call)))
            ok = ARRAY_PUSH(part.entries, entry);
    }
    ok = subproblem_build(&part, problem, last_state(rung), &rung->stream) && ok;
    if (ok && rung->end < problem->entries.count)
        stream_end_before(&rung->stream, entries[rung->end].call);
    return ok;
}

static bool begin_turn(void *state, const RungTurn *turn, Jobs *jobs) {
    StagesRung *rung = state;
    const RungContext *context = turn->context;
    return (rung->checkpoints.count || open_stages(rung, context->problem, context->options)) &&
           build_stage(rung) &&
           ARRAY_PUSH(*jobs, (Job){.plan = beam_plan(&rung->stream, rung->beam, SWEEP_TRACE),
                                   .budget = turn->budget});
}

/* ---- Keeping its path ---- */

/* How many of the path's steps to keep: the most that stay clear of the stage's end, and leave no operation
 * between two substeps. `is_midway` is by entry from `first` on, and starts as false. */
static size_t count_kept(const StagesRung *rung, const Path *path, size_t first, bool *is_midway) {
    size_t kept = 0, midway = 0;
    for (size_t i = 0; i < path->count && path->items[i].origin < rung->end - rung->overlap; i++) {
        bool *own = &is_midway[path->items[i].origin - first];
        midway -= *own;
        *own = path->items[i].result == STEP_MORE;
        midway += *own;
        kept = midway ? kept : i + 1;
    }
    return kept;
}

/* Appends the state after some steps. `progress` is by entry from `first` on, and starts as zero. */
static bool replay(StagesRung *rung, const Path *path, size_t first, Word *progress) {
    const Problem *problem = rung->problem;
    size_t words = problem->start.count;
    if (!ARRAY_RESERVE(rung->states, rung->states.count + words))
        return false;
    Word *state = memcpy(rung->states.items + rung->states.count, last_state(rung), words * sizeof(Word));
    rung->states.count += words;
    bool ok = true;
    for (size_t i = 0; ok && i < path->count; i++) {
        const PathStep *step = &path->items[i];
        ok = problem->kernels->steps->take(
                 &(HostStep){problem->entries.items[step->origin].action, state,
                             progress + (step->origin - first) * problem->progress_words, problem->pool.items,
                             step->choice, 0, NULL}) != STEP_REFUSED;
    }
    assert(ok);
    return ok;
}

static bool append_steps(StagesRung *rung, const Path *path) {
    const Entry *entries = rung->problem->entries.items;
    Checkpoint to = last_checkpoint(rung);
    for (size_t i = 0; i < path->count; i++) {
        rung->is_taken[path->items[i].origin] = true;
        to.next = MAX(to.next, (size_t)path->items[i].origin + 1);
        if (!ARRAY_PUSH(rung->order, path->items[i]))
            return false;
    }
    while (to.oldest < to.next && (rung->is_taken[to.oldest] || entries[to.oldest].kind != ENTRY_LIVE))
        to.oldest++;
    to.steps = rung->order.count;
    return ARRAY_PUSH(rung->checkpoints, to);
}

/* For any stage but the last. False without memory. */
static bool keep_path(StagesRung *rung, Path *path) {
    size_t first = rung->end;
    for (size_t i = 0; i < path->count; i++)
        first = MIN(first, (size_t)path->items[i].origin);
    bool *is_midway = calloc(rung->end - first + 1, sizeof *is_midway);
    Word *progress = calloc((rung->end - first) * rung->problem->progress_words + 1, sizeof *progress);
    bool ok = is_midway && progress;
    path->count = ok ? count_kept(rung, path, first, is_midway) : 0;
    ok = ok && replay(rung, path, first, progress) && append_steps(rung, path);
    free(is_midway);
    free(progress);
    return ok;
}

static void undo_stages(StagesRung *rung, size_t count) {
    rung->checkpoints.count -= MIN(count, rung->checkpoints.count - 1);
    rung->states.count = rung->checkpoints.count * rung->problem->start.count;
    while (rung->order.count > last_checkpoint(rung).steps)
        rung->is_taken[rung->order.items[--rung->order.count].origin] = false;
}

/* If the ladder wants another turn for the path, that begins again. */
static RungResult conclude(StagesRung *rung, const Job *job) {
    RungResult result = result_without_proof(false);
    if (append_steps(rung, &job->path)) {
        for (size_t i = 0; i < rung->order.count; i++)
            rung->order.items[i].origin = rung->problem->entries.items[rung->order.items[i].origin].origin;
        result = (RungResult){.outcome = RUNG_VALID, .method = job->method, .path = rung->order};
        rung->order = (Path){0};
    }
    release(rung);
    return result;
}

/* The next stage keeps the beam that passed, or a narrower one if it passed at once. If little of the path
 * could be kept, that stage is longer in proportion. */
static void prepare_next_stage(StagesRung *rung) {
    size_t length = MAX(rung->length, rung->end - last_checkpoint(rung).next);
    rung->end = MIN(rung->end + length, rung->problem->entries.count);
    rung->beam.level -= !rung->failures && rung->beam.level;
    rung->beam.room_level -= !rung->failures && rung->beam.room_level;
    rung->failures = 0;
}

/* The beam is made lazy or not, and wider, by turns. It need go only a little past the place where it died.
 * False if it is time to give up. */
static bool prepare_retry(StagesRung *rung, const Job *job, bool has_crashed) {
    if (job->reached != TIME_NEVER)
        rung->end =
            MIN(rung->end, MAX(first_call_after(rung->problem, job->reached), last_checkpoint(rung).next) +
                               2 * rung->overlap);
    if (has_crashed && rung->failures % 2 == 0)
        rung->beam.lazy_crashes = !rung->beam.lazy_crashes;
    else if (job->loss != LOSS_NONE)
        rung->beam.level += 2;
    rung->beam.room_level += job->loss == LOSS_NO_ROOM;
    if (++rung->failures >= FAILURES_BEFORE_UNDOING)
        undo_stages(rung, (size_t)1 << (rung->failures - FAILURES_BEFORE_UNDOING) / 2);
    return rung->failures < MOST_FAILURES && rung->beam.level <= LAST_LEVEL;
}

static RungResult end_turn(void *state, const RungTurn *turn, Job *job) {
    StagesRung *rung = state;
    bool goes_on = rung->stream.cut == TIME_NEVER, has_crashed = rung->stream.classes.count;
    if (goes_on && job->status == SWEEP_PASSED && rung->end == rung->problem->entries.count)
        return conclude(rung, job);
    if (goes_on && job->status == SWEEP_PASSED) {
        goes_on = keep_path(rung, &job->path);
        prepare_next_stage(rung);
    } else if (goes_on) {
        note_stuck(turn->context, job->reached);
        goes_on = prepare_retry(rung, job, has_crashed);
    }
    stream_release(&rung->stream);
    rung->stream = (EventStream){0};
    if (!goes_on)
        release(rung);
    return result_without_proof(goes_on);
}

const RungMethods stages_rung = {.applies = applies,
                                 .state_size = sizeof(StagesRung),
                                 .begin_turn = begin_turn,
                                 .end_turn = end_turn,
                                 .release = release};
