#include "follow/verdict.h"

#include "follow/violation.h"
#include "pipeline/warnings.h"
#include "report/json.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Follower *follower;
    Arena *arena;
    linsweep_result *result;
    ARRAY(const linsweep_finding *) unknown;
} ResultMaker;

static void *checked(ResultMaker *maker, void *allocation) {
    workspace_require(&maker->follower->workspace, allocation);
    return allocation;
}

/* Frees the text. NULL if it is empty. */
static const char *take_text(ResultMaker *maker, Text *text) {
    workspace_require(&maker->follower->workspace, !text->failed);
    const char *copy =
        text->length ? checked(maker, arena_copy(maker->arena, text->bytes, text->length)) : NULL;
    text_free(text);
    return copy;
}

static const char *copy_string(ResultMaker *maker, const char *string) {
    return checked(maker, arena_copy(maker->arena, string, strlen(string)));
}

static void name_history(const Feed *feed, Text *name) {
    add_history_name(feed->batch.values, feed->path, feed->name, name);
}

Batch *follower_whole_history(Follower *follower) {
    Feed *feed = &follower->feed;
    if (follower->meaning.is_settled || follower->meaning.fault.message.length || !follower->has_taken_all)
        return NULL;
    Text name = {0};
    name_history(feed, &name);
    feed->pairing.history.name = name.failed ? NULL : arena_copy(&feed->batch.arena, name.bytes, name.length);
    text_free(&name);
    follower->is_too_large = !pairing_end(&feed->pairing);
    batch_seal(&feed->batch);
    return follower->is_too_large ? NULL : &feed->batch;
}

/* ---- Findings ---- */

/* `object` is NULL for the history as a whole. */
static linsweep_finding *make_finding(ResultMaker *maker, const LiveObject *object, EventPlace place) {
    linsweep_finding *finding = checked(maker, arena_allocate(maker->arena, sizeof *finding));
    if (!finding)
        return NULL;
    Text key = {0};
    if (object && object->key != VALUE_ABSENT)
        value_print(maker->follower->feed.batch.values, object->key, &key);
    bool is_placed = place.event != EVENT_NEVER && place.line;
    *finding = (linsweep_finding){.key = take_text(maker, &key),
                                  .event = is_placed ? (int64_t)place.event : -1,
                                  .line = is_placed ? (int64_t)place.line : -1,
                                  .sentence_event = -1,
                                  .sentence_line = -1};
    return finding;
}

static void add_unknown(ResultMaker *maker, const LiveObject *object, CheckResult why, const char *limit) {
    linsweep_finding *finding = make_finding(maker, object, why.place);
    if (!finding)
        return;
    finding->reason = reason_name(why.decision.reason);
    finding->limit = why.decision.reason == REASON_LIMIT && *limit ? copy_string(maker, limit) : NULL;
    finding->open = why.decision.open;
    finding->crashed = why.decision.crashed;
    workspace_require(&maker->follower->workspace, ARRAY_PUSH(maker->unknown, finding));
}

static CheckResult unknown_at(Reason reason, EventPlace place) {
    return (CheckResult){LINSWEEP_UNKNOWN, {.reason = reason}, .place = place};
}

static void add_if_unknown(ResultMaker *maker, const LiveObject *object) {
    static const EventPlace nowhere = {EVENT_NEVER, 0};
    if (object->standing == STANDING_WAITING)
        add_unknown(
            maker, object, unknown_at(REASON_LIMIT, object->result.place),
            object->result.verdict == LINSWEEP_ERROR
                ? "following stopped while a malformed operation was open, which might yet have failed"
                : "it fails there unless an open operation completes with another value or key, and "
                  "following stopped before that was known");
    else if (object->is_lost)
        add_unknown(maker, object, object->loss, text_string(&object->loss_message));
    else if (object->standing == STANDING_UNCHECKED)
        add_unknown(maker, object,
                    object->result.verdict == LINSWEEP_UNKNOWN ? object->result
                                                               : unknown_at(REASON_TIMEOUT, nowhere),
                    "");
}

static const linsweep_finding *const *keep_findings(ResultMaker *maker,
                                                    const linsweep_finding *const *findings, size_t count) {
    void *copy = count ? checked(maker, arena_allocate(maker->arena, count * sizeof(void *))) : NULL;
    return copy
               ? (const linsweep_finding *const *)memcpy(copy, (const void *)findings, count * sizeof(void *))
               : NULL;
}

/* After a lack of memory the objects may be in no state to look at. */
static void add_unknowns(ResultMaker *maker, bool has_unread) {
    const Follower *follower = maker->follower;
    for (size_t i = 0; !follower->is_too_large && i < follower->table.live.count; i++)
        add_if_unknown(maker, live_object_at(&follower->table, i));
    if (follower->is_too_large || (has_unread && !maker->unknown.count)) {
        uint64_t events = follower->moment.events;
        add_unknown(maker, NULL,
                    unknown_at(follower->is_too_large ? REASON_MEMORY : REASON_TIMEOUT,
                               (EventPlace){events - 1, events ? follower->checked_line : 0}),
                    "");
    }
    maker->result->unknown = keep_findings(maker, maker->unknown.items, maker->unknown.count);
    maker->result->unknown_count = maker->unknown.count;
    maker->result->verdict = maker->unknown.count ? LINSWEEP_UNKNOWN : LINSWEEP_VALID;
}

static Confirmation add_violation(ResultMaker *maker) {
    Follower *follower = maker->follower;
    linsweep_finding *finding = make_finding(maker, follower->culprit, follower->culprit->result.place);
    maker->result->verdict = LINSWEEP_INVALID;
    maker->result->invalid = keep_findings(maker, (const linsweep_finding *[]){finding}, 1);
    maker->result->invalid_count = 1;
    return finding ? examine_violation(follower, maker->arena, finding) : CONFIRMATION_NONE;
}

/* ---- Errors and warnings ---- */

static bool set_error(ResultMaker *maker, const char *message, uint64_t line) {
    maker->result->verdict = LINSWEEP_ERROR;
    maker->result->error_message = copy_string(maker, message);
    maker->result->error_line = line ? (int64_t)line : -1;
    return true;
}

/* A violation that was certain before a bad line was read would have ended the run, had it been read alone.
 */
static bool add_error(ResultMaker *maker) {
    Follower *follower = maker->follower;
    const LiveObject *culprit = follower->culprit;
    const History *history = &follower->feed.pairing.history;
    uint64_t line;
    if (follower->meaning.fault.message.length)
        return set_error(maker, text_string(&follower->meaning.fault.message), follower->fault_line);
    if (culprit && culprit->standing == STANDING_ERROR)
        return set_error(maker, text_string(&culprit->message), culprit->result.place.line);
    if (!culprit && history->error && !history->too_large)
        return set_error(maker, history->error, history->error_line);
    return !follower->is_too_large && follower->meaning.is_settled &&
           !meaning_has_needed_fields(&follower->workspace, &follower->meaning, &follower->feed, &line) &&
           set_error(maker, text_string(&follower->workspace.message), line);
}

static void add_own_warning(ResultMaker *maker, const char *warning) {
    linsweep_result *result = maker->result;
    const char **warnings = (const char **)checked(
        maker, arena_allocate(maker->arena, (result->warning_count + 1) * sizeof(char *)));
    for (size_t i = 0; warnings && i <= result->warning_count; i++)
        warnings[i] = i < result->warning_count ? result->warnings[i] : warning;
    result->warnings = warnings;
    result->warning_count += warnings != NULL;
}

/* To the code that words warnings, the history is one task. */
static void add_all_warnings(ResultMaker *maker, Confirmation confirmation) {
    Follower *follower = maker->follower;
    const Pairing *pairing = &follower->feed.pairing;
    BatchTask task = {.task = {.warnings = follower->workspace.warnings, .confirmation = confirmation}};
    task.task.warnings.is_unaudited &= follower->culprit != NULL;
    SplitBatch split = {.options = follower->workspace.options, .tasks = {&task, 1, 1}};
    HistoryProgress progress = {.count = 1,
                                .nil_dependent_in_columns = (uint32_t)follower->table.packed_nil_dependent,
                                .has_success = true};
    for (size_t i = 0; i < follower->table.live.count; i++) {
        const LiveObject *object = live_object_at(&follower->table, i);
        progress.nil_dependent_in_columns += object->needs_nil_reads && object->standing == STANDING_VALID;
    }
    History history = {.operation_count = 1};
    history.warnings[WARNING_REINVOKED] = pairing->history.warnings[WARNING_REINVOKED];
    history.warnings[WARNING_TIME_BACKWARDS] = runs_far_backwards(&pairing->times);
    if (pairing->history.warnings[WARNING_LAST_LINE])
        history.warnings[WARNING_LAST_LINE] = (uint32_t)feed_events(&follower->feed);
    workspace_require(&follower->workspace,
                      add_warnings(&split, &history, &progress, maker->arena, maker->result));
}

linsweep_status follower_result(Follower *follower, bool has_unread, Arena *arena, linsweep_result *result,
                                linsweep_stats *counts) {
    Workspace *workspace = &follower->workspace;
    ResultMaker maker = {follower, arena, result, {0}};
    workspace->status = LINSWEEP_OK;
    workspace->summarizing.no_memory = false;
    Text text = {0};
    name_history(&follower->feed, &text);
    *result = (linsweep_result){.history = take_text(&maker, &text), .error_line = -1};
    if (!follower->meaning.given && follower->meaning.is_settled)
        result->model = workspace->rules.model->info.name;
    Confirmation confirmation = CONFIRMATION_NONE;
    if (!add_error(&maker)) {
        result->operations = follower->operations;
        result->objects = follower->table.slots.count;
        if (follower->culprit)
            confirmation = add_violation(&maker);
        else
            add_unknowns(&maker, has_unread);
        add_all_warnings(&maker, confirmation);
    }
    *counts = (linsweep_stats){.histories = 1,
                               .operations = result->operations,
                               .objects = result->objects,
                               .confirmed = confirmation == CONFIRMED,
                               .unconfirmed = confirmation == TOO_LARGE_TO_CONFIRM};
    free((void *)maker.unknown.items);
    return workspace->status;
}

bool follower_finish_result(Follower *follower, Arena *arena, linsweep_result *result) {
    Workspace *workspace = &follower->workspace;
    ResultMaker maker = {follower, arena, result, {0}};
    workspace->status = LINSWEEP_OK;
    if (follower->feed.has_more && result->verdict != LINSWEEP_ERROR)
        add_own_warning(&maker,
                        "the records after the end mark were not checked, as --follow takes one history");
    if (result->verdict == LINSWEEP_INVALID && follower->culprit && follower->culprit->has_waited &&
        follower->culprit->open.count)
        add_own_warning(
            &maker,
            "the verdict takes what was still open as crashed, with the values that it was invoked with");
    if (workspace->options->json && workspace->status == LINSWEEP_OK) {
        Text line = {0};
        result_json_begin(&line, result);
        text_add(&line, "}\n");
        result->json_length = line.length;
        result->json = take_text(&maker, &line);
    }
    return workspace->status == LINSWEEP_OK;
}

/* ---- Notices ---- */

static void name_object(const Follower *follower, const LiveObject *object, Text *text) {
    text_add(text, object->key == VALUE_ABSENT ? "the history" : "key ");
    if (object->key != VALUE_ABSENT)
        quote_value(follower->feed.batch.values, object->key, text);
}

void follower_notice(const Follower *follower, Text *notice) {
    for (size_t i = 0; i < follower->table.live.count && !notice->length; i++) {
        const LiveObject *object = live_object_at(&follower->table, i);
        if (object->standing != STANDING_WAITING)
            continue;
        if (object->result.verdict == LINSWEEP_ERROR) {
            text_format(notice, "line %" PRIu64 " is an error unless its operation fails: %s",
                        object->result.place.line, text_string(&object->message));
            continue;
        }
        name_object(follower, object, notice);
        text_add(notice,
                 " fails unless an open operation completes with another value or key; waiting for that");
    }
    for (size_t i = 0; i < follower->table.live.count && !notice->length; i++) {
        const LiveObject *object = live_object_at(&follower->table, i);
        if (!object->is_lost)
            continue;
        name_object(follower, object, notice);
        text_format(notice, " is unknown (%s) and can no longer be found valid; still looking for violations",
                    reason_name(object->loss.decision.reason));
    }
}
