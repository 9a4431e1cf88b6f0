#include "follow/live_object.h"

#include "base/clock.h"
#include "follow/certainty.h"

enum { GROWTH = 8 }; /* of the distance that each further try goes back */
static const double FIRST_PATIENCE = 0.2, PATIENCE_GROWTH = 4;

LiveObject *live_object_new(Workspace *workspace, Value key) {
    LiveObject *object = malloc(sizeof *object);
    if (!workspace_require(workspace, object)) {
        free(object);
        return NULL;
    }
    *object = (LiveObject){.key = key, .patience = FIRST_PATIENCE};
    kept_order_begin(workspace, &object->order);
    return object;
}

void live_object_free(LiveObject *object) {
    if (!object)
        return;
    text_free(&object->message);
    text_free(&object->loss_message);
    ARRAY_FREE(object->finished);
    ARRAY_FREE(object->open);
    kept_order_free(&object->order);
    ARRAY_FREE(object->abridged.operations);
    ARRAY_FREE(object->violation);
    free(object);
}

uint64_t live_object_bytes(const LiveObject *object) {
    return sizeof *object + kept_order_bytes(&object->order) +
           (object->abridged.operations.capacity + object->open.capacity) * sizeof(LiveOperation);
}

/* ---- Conclusions ---- */

static Standing conclude(Workspace *workspace, LiveObject *object, CheckResult result, Standing standing) {
    object->result = result;
    text_clear(&object->message);
    text_add(&object->message, text_string(&workspace->message));
    return standing;
}

static Standing refuse(Workspace *workspace, LiveObject *object, CheckResult error) {
    return conclude(workspace, object, error, error.blames_open ? STANDING_WAITING : STANDING_ERROR);
}

static Standing lose_order(Workspace *workspace, LiveObject *object, CheckResult why) {
    object->is_lost = true;
    object->loss = why;
    object->patience = FIRST_PATIENCE;
    text_add(&object->loss_message, text_string(&workspace->message));
    kept_order_free(&object->order);
    return STANDING_UNKNOWN;
}

static Standing lose_to_forgetting(Workspace *workspace, LiveObject *object, EventPlace place) {
    text_clear(&workspace->message);
    text_add(&workspace->message,
             "the verdict depends on operations that --follow no longer keeps; check the "
             "whole history without it");
    return lose_order(workspace, object,
                      (CheckResult){LINSWEEP_UNKNOWN, {.reason = REASON_LIMIT}, .place = place});
}

static bool is_out_of_patience(const Workspace *workspace, const LiveObject *object) {
    return workspace->options->timeout > 0 && object->patience >= workspace->options->timeout;
}

static Standing give_up_for_now(Workspace *workspace, LiveObject *object, CheckResult unknown) {
    if (workspace->status != LINSWEEP_OK)
        return STANDING_UNCHECKED;
    if (unknown.decision.reason != REASON_TIMEOUT || is_out_of_patience(workspace, object))
        return lose_order(workspace, object, unknown);
    object->patience *= PATIENCE_GROWTH;
    return conclude(workspace, object, unknown, STANDING_UNCHECKED);
}

/* ---- Searches ---- */

/* `is_all` says whether a longer reach would check just the same. A summary may lead a user's model to states
 * that it is not written for, so a step that fails after one is no error. */
static CheckResult try_to_refute(Workspace *workspace, LiveObject *object, const Rules *rules, size_t reach,
                                 bool *is_all) {
    *is_all = abridged_extract(workspace, &object->abridged,
                               (Extract){&object->open, EVENT_NEVER, object->valid_until, reach});
    if (object->abridged.is_void)
        return (CheckResult){.verdict = LINSWEEP_VALID};
    return workspace_solve(workspace, rules, object->key,
                           (Request){object->patience, .is_speculative = object->abridged.cut > 0});
}

/* Reads of nil are taken as exact for as long as that passes, to tell whether the object needs them not to
 * be. */
CheckResult live_object_extend(Workspace *workspace, LiveObject *object, Extension extension) {
    Rules exact = workspace->rules;
    exact.exact_nil_reads = true;
    bool tries_exact =
        exact.model->excuses_nil_reads && !workspace->rules.exact_nil_reads && !object->needs_nil_reads;
    extension.rules = tries_exact ? &exact : &workspace->rules;
    extension.key = object->key;
    extension.open = &object->open;
    extension.seconds = object->patience;
    CheckResult result = kept_order_extend(workspace, &object->order, extension);
    if (!tries_exact || result.verdict == LINSWEEP_VALID || !result.depends_on_nil_read)
        return result;
    extension.rules = &workspace->rules;
    result = kept_order_extend(workspace, &object->order, extension);
    bool is_all;
    object->needs_nil_reads =
        result.verdict == LINSWEEP_VALID &&
        try_to_refute(workspace, object, &exact, workspace->limits.reach, &is_all).verdict ==
            LINSWEEP_INVALID;
    return result;
}

static Standing take_refutation(Workspace *workspace, LiveObject *object, CheckResult refutation,
                                Moment moment) {
    object->result = refutation;
    return is_certainly_invalid(workspace, object, moment) ? STANDING_INVALID : STANDING_WAITING;
}

static Standing check_without_order(Workspace *workspace, LiveObject *object, Moment moment) {
    bool is_all;
    CheckResult result =
        try_to_refute(workspace, object, &workspace->rules, workspace->limits.reach, &is_all);
    return result.verdict == LINSWEEP_INVALID ? take_refutation(workspace, object, result, moment)
                                              : STANDING_UNKNOWN;
}

/* The order could not be extended, or not in time. */
static Standing search_further_back(Workspace *workspace, LiveObject *object, CheckResult extended,
                                    Moment moment) {
    KeptOrder *order = &object->order;
    CheckResult refutation = extended;
    bool is_all = false, has_used_spare = !order->spare.count;
    for (size_t distance = GROWTH * (order->lag + 1), reach = 0;; distance *= GROWTH) {
        bool is_last_try = extended.verdict == LINSWEEP_UNKNOWN && is_out_of_patience(workspace, object);
        if (!is_all && reach < distance) {
            reach = is_last_try ? SIZE_MAX : reach ? distance : MAX(workspace->limits.reach, 1);
            refutation = try_to_refute(workspace, object, &workspace->rules, reach, &is_all);
        }
        if (refutation.verdict == LINSWEEP_INVALID)
            return take_refutation(workspace, object, refutation, moment);
        bool is_proved = refutation.verdict == LINSWEEP_VALID && is_all && !object->abridged.cut;
        if (extended.verdict == LINSWEEP_UNKNOWN)
            return is_proved ? STANDING_VALID : give_up_for_now(workspace, object, extended);
        size_t fixed = order->steps.count;
        if (kept_order_take_back(workspace, order, distance) || !has_used_spare) {
            order->lag = MAX(order->lag, (fixed - order->steps.count) / 2);
            extended =
                live_object_extend(workspace, object, (Extension){.uses_spare = has_used_spare = true});
        } else if (is_all) {
            return refutation.verdict == LINSWEEP_UNKNOWN
                       ? give_up_for_now(workspace, object, refutation)
                       : lose_to_forgetting(workspace, object, extended.place);
        }
        if (extended.verdict == LINSWEEP_VALID || extended.verdict == LINSWEEP_ERROR)
            return extended.verdict == LINSWEEP_VALID ? STANDING_VALID : refuse(workspace, object, extended);
    }
}

static Standing search(Workspace *workspace, LiveObject *object, Moment moment) {
    CheckResult result = workspace_inspect(workspace, &object->open, object->key);
    if (result.verdict == LINSWEEP_VALID && object->is_lost)
        return check_without_order(workspace, object, moment);
    if (result.verdict == LINSWEEP_VALID)
        result = live_object_extend(workspace, object, (Extension){.fixing = FIX_IF_MANY});
    if (result.verdict == LINSWEEP_ERROR)
        return refuse(workspace, object, result);
    return result.verdict == LINSWEEP_VALID ? STANDING_VALID
                                            : search_further_back(workspace, object, result, moment);
}

/* False if one of them is malformed. */
static bool take_finished(Workspace *workspace, LiveObject *object) {
    CheckResult inspected = workspace_inspect(workspace, &object->finished, object->key);
    if (inspected.verdict == LINSWEEP_ERROR) {
        object->standing = refuse(workspace, object, inspected);
        return false;
    }
    abridged_add(workspace, &object->abridged, &object->finished);
    if (!object->is_lost && !kept_order_add(workspace, &object->order, &object->finished))
        lose_to_forgetting(workspace, object, object->finished.items->completion);
    ARRAY_FREE(object->finished);
    return true;
}

void live_object_check(Workspace *workspace, LiveObject *object, Moment moment) {
    if (!workspace_require(workspace, true) || !take_finished(workspace, object))
        return;
    Standing standing = search(workspace, object, moment);
    object->standing = workspace_require(workspace, true) ? standing : STANDING_UNCHECKED;
    if (object->standing == STANDING_VALID || object->standing == STANDING_UNKNOWN) {
        object->valid_until = moment.events;
        object->patience = FIRST_PATIENCE;
        object->waiting_since = 0;
        object->has_waited = false;
    } else if (object->standing == STANDING_WAITING && object->result.verdict == LINSWEEP_INVALID &&
               object->waiting_since == 0) {
        object->waiting_since = clock_seconds();
    }
}
