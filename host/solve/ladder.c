#include "solve/ladder.h"

#include "base/status.h"
#include "solve/side_by_side.h"

/* About 20 ms. Less is not worth the threads, and its result is the same on every run. */
enum { WORK_WORTH_THREADS = 1 << 22 };

/* The pieces share the cores by themselves. A climb that has yet to begin recording paths must have no other
 * sweep under way when it does. */
static bool is_hard(const Climb *climb) {
    return climb->options->jobs > 1 && !climb->rungs[RUNG_PIECES].open &&
           climb->traces == climb->search->wants_path &&
           (climb->work >= WORK_WORTH_THREADS || tuned(climb->options, TUNE_TINY));
}

static linsweep_status take_a_turn_each(DeviceSession *session, Climb *climbs, Turn *turns, size_t count,
                                        Jobs *jobs) {
    linsweep_status status = LINSWEEP_OK;
    for (size_t i = 0; i < count && (status = session_check_stop(session)) == LINSWEEP_OK; i++)
        if (!climbs[i].is_decided)
            turns[i] = climb_take_turn(&climbs[i], &climbs[i].search->budget, jobs);
    if (status == LINSWEEP_OK && jobs->count)
        status = run_jobs(session, jobs);
    for (size_t i = 0; i < count && status == LINSWEEP_OK; i++) {
        if (climbs[i].is_decided)
            continue;
        climb_digest(&climbs[i], turns[i], jobs);
        if (climbs[i].is_decided)
            climb_end(&climbs[i]);
    }
    jobs_clear(jobs);
    return status;
}

static linsweep_status climb_all(DeviceSession *session, Climb *climbs, Turn *turns, size_t count) {
    Jobs jobs = {0};
    linsweep_status status = LINSWEEP_OK;
    for (size_t left = count; left && status == LINSWEEP_OK;) {
        Climb *last = NULL;
        left = 0;
        for (Climb *climb = climbs; climb < climbs + count; climb++)
            if (!climb->is_decided) {
                last = climb;
                left++;
            }
        if (left)
            status = left == 1 && is_hard(last) ? climb_side_by_side(session, last)
                                                : take_a_turn_each(session, climbs, turns, count, &jobs);
    }
    ARRAY_FREE(jobs);
    return status;
}

linsweep_status climb_ladder(DeviceSession *session, Searches *searches) {
    size_t count = searches->count;
    if (!count)
        return LINSWEEP_OK;
    Climb *climbs = calloc(count, sizeof *climbs);
    Turn *turns = calloc(count, sizeof *turns);
    linsweep_status status = climbs && turns ? LINSWEEP_OK : FAIL_NO_MEMORY(session->error);
    bool can_trace = !session_serial_traits(session, searches->items->problem.kernels)->is_parallel;
    for (size_t i = 0; i < count && status == LINSWEEP_OK; i++)
        climb_begin(&climbs[i], &searches->items[i], session->options, can_trace);
    if (status == LINSWEEP_OK)
        status = climb_all(session, climbs, turns, count);
    for (size_t i = 0; climbs && i < count; i++) {
        if (status == LINSWEEP_OK && searches->items[i].decision.verdict == LINSWEEP_ERROR)
            status = FAIL(session->error, LINSWEEP_INTERNAL_ERROR, "two sweeps of one object disagree");
        climb_end(&climbs[i]);
    }
    free(climbs);
    free(turns);
    return status;
}

void searches_clear(Searches *searches) {
    for (size_t i = 0; i < searches->count; i++) {
        problem_free(&searches->items[i].problem);
        ARRAY_FREE(searches->items[i].path);
    }
    searches->count = 0;
}
