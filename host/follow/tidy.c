#include "follow/tidy.h"

#include "base/clock.h"

/* Past a quarter of --memory, more is summarized than is safe for later verdicts. Past half, as for any
 * history, the verdict is unknown. */
enum { SHORT_IN_MEMORY = 4, SHORT_GROWTH = 8 };
enum { MANY_LIVE_OBJECTS = 1 << 12 }; /* with more, an object counts as idle sooner */
static const double LONGEST_UNTIDY_SECONDS = 0.25, MOST_SWEEP_SECONDS = 0.1;

static uint64_t bytes_of_values(const Follower *follower) {
    return values_bytes(follower->feed.batch.values) +
           follower->feed.pairing.process_count * sizeof(ProcessState);
}

uint64_t follower_bytes(const Follower *follower) {
    return bytes_of_values(follower) + object_table_bytes(&follower->table);
}

/* Copies the values that are in use to a new table. The next time is when as many again have been added, and
 * that pays for going through every key as well. */
static void collect_values(Follower *follower) {
    Workspace *workspace = &follower->workspace;
    Feed *feed = &follower->feed;
    Values *old = feed->batch.values, *values = values_new();
    Transfer transfer;
    if (!workspace_require(workspace, values && transfer_begin(&transfer, values, old))) {
        values_free(values);
        return;
    }
    bool ok =
        pairing_transfer(&feed->pairing, &transfer) && object_table_transfer(&follower->table, &transfer);
    for (size_t i = 0; i < follower->meaning.examples.count; i++)
        transfer_operation(&transfer, &follower->meaning.examples.items[i].operation);
    feed->name = transfer_value(&transfer, feed->name);
    ok &= transfer_end(&transfer);
    values_free(old);
    workspace->summarizing.values = feed->batch.values = values;
    records_attach(&feed->records, &feed->batch);
    if (!workspace_require(workspace, ok)) {
        feed->name = VALUE_ABSENT;
        return;
    }
    workspace_use_model(workspace, workspace->rules.model);
    follower->collect_at = 2 * bytes_of_values(follower) + follower->table.slots.count * sizeof(Value) +
                           workspace->limits.spare_bytes;
}

static void trim_all(Follower *follower, bool is_short_of_memory) {
    Workspace *workspace = &follower->workspace;
    const FollowLimits *limits = &workspace->limits;
    uint64_t events = follower->moment.events;
    uint64_t idle_events =
        follower->table.live.count > MANY_LIVE_OBJECTS ? limits->tidying_events : limits->kept_events;
    Trimming trimming = {follower->moment, events - MIN(limits->kept_events, events),
                         events - MIN(idle_events, events), is_short_of_memory || limits->is_short_of_memory,
                         follower->sweep_seconds};
    for (size_t i = 0; is_short_of_memory && i < follower->table.live.count; i++) {
        LiveObject *object = live_object_at(&follower->table, i);
        object->trim_at = 0;
        object->is_trimmed_for_good = false;
    }
    object_table_trim(workspace, &follower->table, &trimming);
    follower->sweep_seconds = trimming.sweep_seconds;
    if (workspace->status == LINSWEEP_OK &&
        (is_short_of_memory || bytes_of_values(follower) >= follower->collect_at))
        collect_values(follower);
}

void tidy_if_due(Follower *follower) {
    const Workspace *workspace = &follower->workspace;
    double now = clock_seconds(), elapsed = now - follower->tidied_when;
    if (follower->moment.events - follower->tidied_at < workspace->limits.tidying_events &&
        elapsed < LONGEST_UNTIDY_SECONDS)
        return;
    follower->tidied_at = follower->moment.events;
    follower->tidied_when = now;
    follower->sweep_seconds =
        MIN(follower->sweep_seconds + workspace->limits.sweep_share * elapsed, MOST_SWEEP_SECONDS);
    trim_all(follower, false);
    uint64_t memory = workspace->options->memory;
    if (workspace->status != LINSWEEP_OK ||
        follower_bytes(follower) <= MAX(memory / SHORT_IN_MEMORY, follower->short_at))
        return;
    trim_all(follower, true);
    uint64_t bytes = follower_bytes(follower);
    follower->short_at = bytes + bytes / SHORT_GROWTH;
    follower->is_too_large = workspace->status == LINSWEEP_OK && outgrows(bytes, memory);
}
