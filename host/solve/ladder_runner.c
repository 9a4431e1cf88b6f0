/* The ladders advance in rounds of one turn each, so that a launch holds sweeps of many problems. When a
 * single hard problem is left, its rungs run side by side instead. */
#include "solve/ladder_runner.h"

#include "base/status.h"
#include "solve/side_by_side.h"
#include "sweep/runner.h"

/* About 20 ms. A problem that needs less is not worth the threads, and gets the same result on every run. */
enum { WORK_WORTH_THREADS = 1 << 22 };

static bool is_worth_threads(const Ladder *ladder, const Options *options) {
    return options->jobs > 1 && ladder_allows_overlap(ladder) &&
           (ladder->work >= WORK_WORTH_THREADS || tuned(options, TUNE_TINY));
}

/* Begins a ladder's turn. A search on the host has no jobs to wait for, so its turn is also run and ended. */
static void begin_turn(DeviceSession *session, Ladder *ladder, LadderTurn *turn, Jobs *jobs) {
    *turn = ladder_begin_turn(ladder, &ladder->search->budget, jobs);
    if (!ladder->is_decided && turn->is_search) {
        ladder_search(ladder, turn);
        ladder_end_turn(ladder, turn, jobs);
        session_lap(session, &session->counts.kernel_seconds);
    }
    if (ladder->is_decided)
        ladder_close(ladder);
}

static linsweep_status run_round(DeviceSession *session, Ladder *ladders, LadderTurn *turns, size_t count,
                                 Jobs *jobs) {
    linsweep_status status = LINSWEEP_OK;
    for (size_t i = 0; i < count && (status = session_check_stop(session)) == LINSWEEP_OK; i++)
        if (!ladders[i].is_decided)
            begin_turn(session, &ladders[i], &turns[i], jobs);
    if (status == LINSWEEP_OK && jobs->count)
        status = run_jobs(session, jobs);
    for (size_t i = 0; i < count && status == LINSWEEP_OK; i++) {
        if (ladders[i].is_decided || turns[i].is_search)
            continue;
        ladder_end_turn(&ladders[i], &turns[i], jobs);
        if (ladders[i].is_decided)
            ladder_close(&ladders[i]); /* the others may need its memory */
    }
    jobs_clear(jobs);
    return status;
}

static linsweep_status run_until_decided(DeviceSession *session, Ladder *ladders, LadderTurn *turns,
                                         size_t count) {
    Jobs jobs = {0};
    linsweep_status status = LINSWEEP_OK;
    while (status == LINSWEEP_OK) {
        Ladder *last = NULL;
        size_t undecided = 0;
        for (size_t i = 0; i < count; i++)
            if (!ladders[i].is_decided) {
                last = &ladders[i];
                undecided++;
            }
        if (undecided == 0)
            break;
        status = undecided == 1 && is_worth_threads(last, session->options)
                     ? run_side_by_side(session, last)
                     : run_round(session, ladders, turns, count, &jobs);
    }
    ARRAY_FREE(jobs);
    return status;
}

linsweep_status run_ladders(DeviceSession *session, LadderSearch *searches, size_t count) {
    if (!count)
        return LINSWEEP_OK;
    Ladder *ladders = calloc(count, sizeof *ladders);
    LadderTurn *turns = calloc(count, sizeof *turns);
    linsweep_status status = ladders && turns ? LINSWEEP_OK : FAIL_NO_MEMORY(session->error);
    bool recording_is_cheap = !session_serial_traits(session, searches->problem.kernels)->is_parallel;
    for (size_t i = 0; i < count && status == LINSWEEP_OK; i++)
        ladder_open(&ladders[i], &searches[i], session->resources, recording_is_cheap);
    if (status == LINSWEEP_OK)
        status = run_until_decided(session, ladders, turns, count);
    for (size_t i = 0; ladders && i < count; i++) {
        if (status == LINSWEEP_OK && searches[i].decision.verdict == LINSWEEP_ERROR)
            status = FAIL(session->error, LINSWEEP_INTERNAL_ERROR, "two sweeps of one object disagree");
        ladder_close(&ladders[i]);
    }
    free(ladders);
    free(turns);
    return status;
}

void ladder_search_free(LadderSearch *search) {
    problem_free(&search->problem);
    ARRAY_FREE(search->path);
}
