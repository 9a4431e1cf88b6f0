#include "follow/follower.h"

#include "base/clock.h"
#include "base/status.h"
#include "follow/tidy.h"

static linsweep_status check_options(const Options *options, linsweep_error *error) {
    Condition condition = options->condition;
    if (condition != CONDITION_OF_MODEL && !keeps_real_time(condition))
        return FAIL(
            error, LINSWEEP_BAD_USAGE,
            "--follow cannot check --condition %s, under which an operation that is yet to come can excuse "
            "an earlier result",
            condition_name(condition));
    const char *refused = options->merge             ? "merge"
                          : options->shard_count > 1 ? "shard"
                          : options->trace           ? "trace"
                                                     : NULL;
    return refused ? FAIL(error, LINSWEEP_BAD_USAGE,
                          "--follow cannot be used with --%s, which needs whole histories", refused)
                   : LINSWEEP_OK;
}

static linsweep_status check_feed(const Feed *feed, linsweep_error *error) {
    if (feed->state != FEED_REFUSED)
        return LINSWEEP_OK;
    return FAIL(error, LINSWEEP_BAD_USAGE,
                "cannot follow %s: %s; --follow takes events in EDN, JSON, CSV or a log", feed->path,
                feed->refusal);
}

linsweep_status follower_begin(Follower *follower, Solver *solver, const Model *model, const char *path,
                               FollowLimits limits, linsweep_error *error) {
    const Options *options = solver_options(solver);
    *follower = (Follower){.workspace = {solver, options, limits, .error = error},
                           .meaning.given = model,
                           .moment = {0, EVENT_NEVER, EVENT_NEVER},
                           .tidied_when = clock_seconds(),
                           .collect_at = limits.spare_bytes};
    if (!feed_begin(&follower->feed, options, path))
        return FAIL_NO_MEMORY(error);
    Workspace *workspace = &follower->workspace;
    workspace->summarizing = (Summarizing){.rules = &workspace->rules, .values = follower->feed.batch.values};
    workspace->status = check_options(options, error);
    if (model)
        workspace_use_model(workspace, model);
    return workspace->status == LINSWEEP_OK ? check_feed(&follower->feed, error) : workspace->status;
}

void follower_free(Follower *follower) {
    object_table_free(&follower->table);
    meaning_free(&follower->meaning);
    workspace_free(&follower->workspace);
    feed_free(&follower->feed);
    free((void *)follower->with_open.items);
    free((void *)follower->undecided.items);
}

/* ---- Giving operations to their objects ---- */

static bool is_undecided(const LiveObject *object) {
    return object->standing == STANDING_UNCHECKED || object->standing == STANDING_WAITING;
}

static bool give_to_object(Follower *follower, const LiveOperation *live) {
    LiveObject *object = object_table_find(&follower->workspace, &follower->table, live->operation.key);
    if (!object)
        return false;
    if (live->is_open)
        return (object->open.count || ARRAY_PUSH(follower->with_open, object)) &&
               ARRAY_PUSH(object->open, *live);
    if (!is_undecided(object) && !ARRAY_PUSH(follower->undecided, object))
        return false;
    object->standing = STANDING_UNCHECKED;
    object->last_event = follower->moment.events - 1;
    object->is_trimmed_for_good = false;
    return merge_live(&object->finished, live, 1);
}

static void note_keyless(Follower *follower, const LiveOperation *live) {
    Moment *moment = &follower->moment;
    moment->first_keyless = MIN(moment->first_keyless, live->call.event);
    if (!only_reads(&follower->workspace.rules, &live->operation))
        moment->first_keyless_change = MIN(moment->first_keyless_change, live->call.event);
}

/* What waits may have been waiting for an operation that had no key. */
static void forget_open(Follower *follower) {
    for (size_t i = 0; i < follower->with_open.count; i++)
        follower->with_open.items[i]->open.count = 0;
    follower->with_open.count = 0;
    for (size_t i = 0; follower->moment.first_keyless_change != EVENT_NEVER && i < follower->undecided.count;
         i++)
        follower->undecided.items[i]->standing = STANDING_UNCHECKED;
    follower->moment.first_keyless = follower->moment.first_keyless_change = EVENT_NEVER;
}

/* At the end of the history, what is open has crashed. It stops at a fault. */
static void take_operations(Follower *follower) {
    Workspace *workspace = &follower->workspace;
    Feed *feed = &follower->feed;
    if (!meaning_prepare(workspace, &follower->meaning, feed))
        return;
    forget_open(follower);
    follower->operations += feed_count(feed) - feed->pairing.kept_events.count;
    for (size_t i = 0; i < feed_count(feed) && workspace->status == LINSWEEP_OK; i++) {
        const Operation *operation = &follower->meaning.operations.items[i];
        LiveOperation live = {
            *operation, .is_open = operation->completion == TIME_NEVER && feed->state != FEED_ENDED,
            .call = feed_place(feed, operation->call), .completion = feed_place(feed, operation->completion)};
        Placement placement = meaning_place(workspace, &follower->meaning, &live);
        if (placement == PLACED_WRONGLY)
            return;
        if (placement == PLACED_LATER)
            note_keyless(follower, &live);
        if (placement == PLACED_ON_OBJECT)
            workspace_require(workspace, give_to_object(follower, &live));
    }
    workspace_require(workspace, feed->state != FEED_OPEN || pairing_keep_only_open(&feed->pairing));
}

/* A history that ends before its meaning is settled has been kept whole, and is left to an ordinary check. */
static void take_input(Follower *follower) {
    Meaning *meaning = &follower->meaning;
    Feed *feed = &follower->feed;
    follower->has_taken_all = feed->state != FEED_OPEN;
    if (feed_events(feed) > follower->moment.events)
        follower->checked_line = feed_place(feed, feed->pairing.history.duration - 1).line;
    follower->moment.events = feed_events(feed);
    if (!meaning->is_settled)
        meaning_settle(&follower->workspace, meaning, feed);
    if (!meaning->is_settled && !meaning->fault.message.length && feed->state == FEED_STOPPED &&
        meaning->successes)
        meaning_give_up(&follower->workspace, meaning, feed);
    if (meaning->is_settled)
        take_operations(follower);
    else
        follower->is_too_large =
            !feed->pairing.history.error && !pairing_fits(&feed->pairing, values_bytes(feed->batch.values));
    if (meaning->fault.message.length)
        follower->fault_line = feed_place(feed, meaning->fault.time).line;
}

/* ---- Rounds ---- */

/* As in `check`, an error counts for more than a violation. */
static bool comes_first(const LiveObject *a, const LiveObject *b) {
    return a->standing != b->standing ? a->standing == STANDING_ERROR
                                      : a->result.place.event < b->result.place.event;
}

static void check_objects(Follower *follower) {
    LiveObjects *undecided = &follower->undecided;
    size_t kept = 0;
    for (size_t i = 0; i < undecided->count; i++) {
        LiveObject *object = undecided->items[i];
        bool is_retry = !object->finished.count;
        if (object->standing == STANDING_UNCHECKED && !(is_retry && follower->culprit))
            live_object_check(&follower->workspace, object, follower->moment);
        bool has_failed = object->standing == STANDING_INVALID || object->standing == STANDING_ERROR;
        if (has_failed && (!follower->culprit || comes_first(object, follower->culprit)))
            follower->culprit = object;
        if (is_undecided(object))
            undecided->items[kept++] = object;
    }
    undecided->count = kept;
}

static bool has_new_input(const Follower *follower) {
    const Feed *feed = &follower->feed;
    return !follower->has_taken_all &&
           (feed->state != FEED_OPEN || feed_events(feed) > follower->moment.events);
}

static bool has_ended_early(const Follower *follower) {
    return follower->culprit || follower->meaning.fault.message.length || follower->is_too_large;
}

linsweep_status follower_round(Follower *follower) {
    Workspace *workspace = &follower->workspace;
    workspace->new_from = follower->moment.events;
    workspace->repeated_work = 0;
    workspace->status = check_feed(&follower->feed, workspace->error);
    if (workspace->status == LINSWEEP_OK && has_new_input(follower))
        take_input(follower);
    if (workspace->status == LINSWEEP_OK && !has_ended_early(follower))
        check_objects(follower);
    if (workspace->status == LINSWEEP_OK && !has_ended_early(follower) && follower->meaning.is_settled &&
        follower->feed.state == FEED_OPEN)
        tidy_if_due(follower);
    follower->is_too_large |= workspace->status == LINSWEEP_NO_MEMORY;
    return workspace->status == LINSWEEP_NO_MEMORY || follower->culprit ? LINSWEEP_OK : workspace->status;
}

void follower_stop_waiting(Follower *follower, double time) {
    for (size_t i = 0; i < follower->undecided.count; i++) {
        LiveObject *object = follower->undecided.items[i];
        if (object->standing == STANDING_WAITING && object->waiting_since > 0 &&
            object->waiting_since <= time && !object->has_waited) {
            object->has_waited = true;
            object->standing = STANDING_UNCHECKED;
        }
    }
}

bool follower_has_work(const Follower *follower) {
    for (size_t i = 0; i < follower->undecided.count; i++)
        if (follower->undecided.items[i]->standing == STANDING_UNCHECKED)
            return true;
    return has_new_input(follower);
}

bool follower_is_over(const Follower *follower) {
    return has_ended_early(follower) ||
           (follower->has_taken_all && (follower->feed.state == FEED_FAILED || !follower_has_work(follower)));
}
