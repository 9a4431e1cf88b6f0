#include "solve/rungs/common/reuse_sweep.h"

#include "solve/rungs/common/whole_sweep.h"

enum { FIRST_CAPACITY = 256, TINY_CAPACITY = 2, LAST_LEVEL = 14 };

void reuse_release(void *state) {
    ReuseState *reuse = state;
    ARRAY_FREE(reuse->counted);
}

bool may_reuse(const Problem *problem, const Options *options) {
    return problem->finite && !tuned(options, TUNE_NO_RELAXED);
}

/* A sweep that drops nothing can be very slow without overflowing its table, so its work is limited. */
Job reuse_job(const ReuseState *reuse, const RungTurn *turn, const EventStream *stream, size_t job_count) {
    assert(!reuse->counted.items || reuse->counted.count > stream->shape.count_words);
    uint64_t first_capacity = tuned(turn->context->options, TUNE_TINY) ? TINY_CAPACITY : FIRST_CAPACITY;
    return (Job){.plan = {.stream = stream,
                          .counted = reuse->counted.items,
                          .flags = SWEEP_LOSSLESS,
                          .width = NONE,
                          .capacity = first_capacity << 2 * MIN(reuse->level, (Word)LAST_LEVEL)},
                 .budget = turn->budget,
                 .work_limit =
                     turn->is_last_resort && !turn->has_searches ? 0 : work_limit_of(turn, stream, job_count),
                 .refutes = true};
}

bool reuse_begin_turn(ReuseState *reuse, const RungTurn *turn, Word flags, Jobs *jobs) {
    RungContext *context = turn->context;
    const EventStream *stream = whole_stream(context);
    if (!stream)
        return false;
    /* At first no class is counted. The spare word keeps the mask from being empty. */
    if (!reuse->counted.items && may_reuse(context->problem, context->options) &&
        !words_fill(&reuse->counted, stream->shape.count_words + 1, 0))
        return false;
    Job job = reuse_job(reuse, turn, stream, 1);
    job.plan.flags |= flags;
    return ARRAY_PUSH(*jobs, job);
}

/* ---- Refinement ---- */

/* The sweep marks overuse in the guard bit, which lies just above the class's count. */
static bool is_overused(const CrashClass *class, const Job *job) {
    assert(class->field.word < job->counts.count);
    return job->counts.items[class->field.word] >> class->field.shift & (class->field.mask + 1);
}

/* The size of the smallest class that a sweep's path overused, or NONE. */
static Word smallest_overused(const Job *job) {
    const EventStream *stream = job->plan.stream;
    Word smallest = NONE;
    for (size_t i = 0; job->counts.count && i < stream->classes.count; i++)
        if (is_overused(&stream->classes.items[i], job))
            smallest = MIN(smallest, stream->classes.items[i].count);
    return smallest;
}

bool passed_without_overuse(const Job *job) {
    return job->status == SWEEP_PASSED && smallest_overused(job) == NONE;
}

/* Counts the overused classes that have under twice the members of the smallest. Those are the likeliest to
 * run out, and the cheapest to count. */
static void refine(ReuseState *reuse, const Options *options, const Job *job) {
    const EventStream *stream = job->plan.stream;
    Word smallest = smallest_overused(job);
    assert(smallest != NONE);
    for (size_t i = 0; i < stream->classes.count; i++) {
        const CrashClass *class = &stream->classes.items[i];
        if (tuned(options, TUNE_NO_REFINEMENT) || (is_overused(class, job) && class->count / 2 < smallest))
            reuse->counted.items[class->field.word] |= class->field.mask << class->field.shift;
    }
}

bool reuse_improve(ReuseState *reuse, const Options *options, const Job *job) {
    if (job->status == SWEEP_ABANDONED)
        return true; /* the same sweep will do, since the work allowance grows */
    if (job->status == SWEEP_PASSED) {
        refine(reuse, options, job);
        return true;
    }
    reuse->level++;
    return !job->clipped;
}
