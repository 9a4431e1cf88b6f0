/* Windows: sweeps of short stretches of a problem, to refute it without sweeping all of it.
 *
 * A window may start in any state, an operation that reaches over either edge is optional, and every earlier
 * crashed operation is available and can be reused. Any valid order of the whole, cut at the edges, is then
 * an order of the window, so a window's death proves the problem invalid. Its passing proves nothing.
 *
 * Only transitions can start in every state at once. In other models a window starts at an anchor: a
 * completed operation after which the model can name the state, or one that allows as much. The order is then
 * cut at the anchor's last step. Crashed operations are reused only if the model has finitely many states.
 *
 * Each turn sweeps a few windows that overlap by half, and the next turn's are twice as long. The first ends
 * where the search is stuck, since a valid order is known or likely for all before that. Once the
 * search has got past all the windows of a turn, they start short again. */
#include "solve/rungs/common/reuse_sweep.h"
#include "solve/rungs/common/subproblem.h"

enum { FIRST_STRIDE = 16, TINY_STRIDE = 1 }; /* in entries */
enum { WINDOWS_PER_TURN = 8 };

typedef struct {
    ReuseState reuse; /* its level also doubles the windows */
    EventStream streams[WINDOWS_PER_TURN];
    size_t stream_count;
    size_t end; /* of the last turn's last window */
} WindowsRung;

static bool applies(const Problem *problem, const Options *options) {
    return (problem->state_count || problem->state_after) && !tuned(options, TUNE_NO_WINDOWS);
}

/* From the end of one window to the end of the next: half of a window. */
static size_t stride_of(const WindowsRung *rung, const Options *options) {
    return (size_t)(tuned(options, TUNE_TINY) ? TINY_STRIDE : FIRST_STRIDE) << rung->reuse.level;
}

static bool build_streams(WindowsRung *rung, const RungContext *context) {
    assert(rung->stream_count == 0);
    const Problem *problem = context->problem;
    if (context->stuck != TIME_NEVER && first_call_after(problem, context->stuck) > rung->end)
        rung->reuse.level = 0;
    size_t entries = problem->entries.count, stride = stride_of(rung, context->options);
    size_t end =
        context->stuck == TIME_NEVER ? MIN(stride, entries) : first_call_after(problem, context->stuck);
    size_t wanted = MIN((entries - end + stride - 1) / stride + 1, (size_t)WINDOWS_PER_TURN);
    WindowCursor cursor = {0};
    bool ok = true;
    for (; ok && rung->stream_count < wanted; end += stride) {
        Window window = {MIN(end - MIN(end, 2 * stride), entries - 1), MIN(end, entries)};
        EventStream *stream = &rung->streams[rung->stream_count++];
        ok = problem->state_count ? window_build(&cursor, problem, window, true, stream)
                                  : window_build_anchored(&cursor, problem, window, stream);
        rung->end = window.end;
    }
    window_cursor_free(&cursor);
    return ok;
}

static void release_streams(WindowsRung *rung) {
    for (size_t i = 0; i < rung->stream_count; i++) {
        stream_release(&rung->streams[i]);
        rung->streams[i] = (EventStream){0};
    }
    rung->stream_count = 0;
}

static bool begin_turn(void *state, const RungTurn *turn, Jobs *jobs) {
    WindowsRung *rung = state;
    if (!build_streams(rung, turn->context))
        return false;
    /* One mask, in which no class is counted, serves them all. */
    size_t count_words = 0;
    for (size_t i = 0; i < rung->stream_count; i++)
        count_words = MAX(count_words, rung->streams[i].shape.count_words);
    bool ok = !turn->context->problem->finite || words_fill(&rung->reuse.counted, count_words + 1, 0);
    for (size_t i = 0; ok && i < rung->stream_count; i++) {
        Job job = reuse_job(&rung->reuse, turn, &rung->streams[i], rung->stream_count);
        job.plan.capacity += rung->streams[i].shape.state_count; /* it starts in every state */
        ok = ARRAY_PUSH(*jobs, job);
    }
    return ok;
}

static RungResult end_turn(void *state, const RungTurn *turn, Job *jobs) {
    WindowsRung *rung = state;
    for (size_t i = 0; i < rung->stream_count; i++)
        if (job_refuted(&jobs[i]))
            return result_of_refutation(&jobs[i]);
    bool can_grow = 2 * stride_of(rung, turn->context->options) < turn->context->problem->entries.count;
    rung->reuse.level++;
    release_streams(rung);
    return result_without_proof(can_grow);
}

static void release(void *state) {
    WindowsRung *rung = state;
    release_streams(rung);
    reuse_release(&rung->reuse);
}

const RungMethods windows_rung = {.applies = applies,
                                  .state_size = sizeof(WindowsRung),
                                  .begin_turn = begin_turn,
                                  .end_turn = end_turn,
                                  .release = release};
