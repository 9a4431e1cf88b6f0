/* linsweep_follow: reads what has been written, has a round checked, and waits for more. */
#include "api/checker.h"
#include "base/clock.h"
#include "base/status.h"
#include "follow/tail.h"
#include "follow/verdict.h"

#include <string.h>

enum { READ_SIZE = 1 << 17 };
/* In seconds. A round begins no sooner than so long after the last began, unless there is a backlog. */
static const double ROUND_SECONDS = 0.02, POLL_SECONDS = 0.01, PROGRESS_SECONDS = 0.25, LONGEST_READING = 0.1;
static const double SECONDS_BEFORE_NOTICE = 1, SECONDS_TO_FINISH = 5, SECONDS_FOR_OPEN_WRITES = 0.4;

typedef struct {
    Follower follower;
    Tail tail;
    Resources *resources;
    const linsweep_listener *listener;
    bool is_finishing; /* the checker has been cancelled */
    double round_began, round_seconds, progress_told;
    Arena arena; /* for the result */
    Text notice;
    double notice_since;
    char bytes[READ_SIZE];
} Following;

/* A cancelled checker's searches end at once. These go on, to check what has been written, until the time to
 * finish is up or the checker is cancelled again. False after that. */
static bool may_go_on(Following *following) {
    Workspace *workspace = &following->follower.workspace;
    if (following->is_finishing)
        return !following->resources->stop && clock_seconds() < workspace->deadline;
    if (atomic_exchange(&following->resources->stop, false)) {
        following->is_finishing = true;
        workspace->deadline = clock_seconds() + SECONDS_TO_FINISH;
        tail_stop(&following->tail);
    }
    return true;
}

/* False without memory. */
static bool take_outcome(Following *following, TailOutcome outcome, size_t size) {
    Feed *feed = &following->follower.feed;
    if (outcome == TAIL_BROKEN)
        feed_fail(feed, following->tail.problem);
    if (outcome == TAIL_REFUSED)
        feed_refuse(feed, following->tail.problem);
    if (outcome == TAIL_ENDED || outcome == TAIL_STOPPED)
        return feed_end(feed, outcome == TAIL_ENDED ? FEED_ENDED : FEED_STOPPED);
    return feed_add(feed, following->bytes, size);
}

/* Reads until a round is due. With a backlog, a round gets at least as much new work as the last one
 * repeated. */
static void read_for_round(Following *following) {
    Follower *follower = &following->follower;
    uint64_t enough = feed_events(&follower->feed) +
                      MAX(follower->workspace.limits.round_events, follower->workspace.repeated_work);
    double began = clock_seconds();
    while (follower->feed.state == FEED_OPEN && feed_events(&follower->feed) < enough &&
           !following->resources->stop) {
        double wait = following->round_began + ROUND_SECONDS - clock_seconds();
        size_t size = sizeof following->bytes;
        TailOutcome outcome =
            tail_read(&following->tail, following->bytes, &size,
                      follower_has_work(follower) ? MAX(MIN(wait, POLL_SECONDS), 0) : POLL_SECONDS);
        follower->is_too_large = !take_outcome(following, outcome, size);
        if (follower->is_too_large || (outcome == TAIL_IDLE && wait <= 0) ||
            clock_seconds() - began > MAX(LONGEST_READING, following->round_seconds))
            return;
    }
}

/* A notice is given only once it has held for a while. False if the listener wants no more. */
static bool tell_progress(Following *following) {
    double now = clock_seconds();
    if (!following->listener->progress || now - following->progress_told < PROGRESS_SECONDS)
        return true;
    following->progress_told = now;
    Text notice = {0};
    if (following->tail.file < 0)
        text_format(&notice, "waiting for %s, which does not exist yet", following->tail.path);
    follower_notice(&following->follower, &notice);
    if (strcmp(text_string(&notice), text_string(&following->notice)) != 0)
        following->notice_since = now;
    text_free(&following->notice);
    following->notice = notice;
    linsweep_stats stats = resources_totals(following->resources);
    stats.operations += following->follower.operations;
    stats.objects += following->follower.table.slots.count;
    if (notice.length && now - following->notice_since >= SECONDS_BEFORE_NOTICE)
        stats.notice = text_string(&notice);
    return following->listener->progress(following->listener->context, &stats);
}

static linsweep_status follow_to_end(Following *following, linsweep_error *error) {
    Follower *follower = &following->follower;
    while (!follower_is_over(follower) && may_go_on(following)) {
        read_for_round(following);
        if (!follower->is_too_large && follower_has_work(follower)) {
            following->round_began = clock_seconds();
            linsweep_status status = follower_round(follower);
            following->round_seconds = clock_seconds() - following->round_began;
            if (status != LINSWEEP_OK && status != LINSWEEP_CANCELLED)
                return status;
        }
        follower_stop_waiting(follower,
                              clock_seconds() - (following->is_finishing ? 0 : SECONDS_FOR_OPEN_WRITES));
        if (!follower_is_over(follower) && !tell_progress(following))
            return FAIL(error, LINSWEEP_CANCELLED, "cancelled");
    }
    if (!following->is_finishing)
        may_go_on(following); /* a cancellation during the last round must not cut its explanation short */
    return LINSWEEP_OK;
}

/* As a listener's `result`. */
static bool pass_on(void *context, const linsweep_result *result) {
    Following *following = context;
    const linsweep_listener *listener = following->listener;
    linsweep_result finished = *result;
    return follower_finish_result(&following->follower, &following->arena, &finished) &&
           (!listener->result || listener->result(listener->context, &finished));
}

static linsweep_status deliver(linsweep_checker *checker, Following *following, linsweep_error *error) {
    Follower *follower = &following->follower;
    Batch *whole = follower_whole_history(follower);
    if (whole) {
        if (following->is_finishing)
            following->resources->cancelled = false;
        return checker_check(checker, whole, &(linsweep_listener){.context = following, .result = pass_on},
                             error);
    }
    linsweep_result result;
    linsweep_stats counts;
    linsweep_status status =
        follower_result(follower, !follower->has_taken_all, &following->arena, &result, &counts);
    resources_add_totals(following->resources, &counts);
    if (status != LINSWEEP_OK || pass_on(following, &result))
        return status;
    return follower->workspace.status != LINSWEEP_OK ? follower->workspace.status
                                                     : FAIL(error, LINSWEEP_CANCELLED, "cancelled");
}

linsweep_status linsweep_follow(linsweep_checker *checker, const char *path,
                                const linsweep_listener *listener, linsweep_error *error) {
    static const linsweep_listener no_listener = {0};
    Following *following = calloc(1, sizeof *following);
    if (!following)
        return FAIL_NO_MEMORY(error);
    following->tail = tail_of(path);
    following->resources = checker_begin_call(checker);
    following->listener = listener ? listener : &no_listener;
    linsweep_status status =
        follower_begin(&following->follower, checker_solver(checker), checker_model(checker), path,
                       follow_limits(checker_options(checker)), error);
    if (status == LINSWEEP_OK)
        status = follow_to_end(following, error);
    if (status == LINSWEEP_OK)
        status = deliver(checker, following, error);
    if (following->is_finishing)
        linsweep_cancel(checker);
    follower_free(&following->follower);
    tail_close(&following->tail);
    text_free(&following->notice);
    arena_free(&following->arena);
    free(following);
    return status;
}
