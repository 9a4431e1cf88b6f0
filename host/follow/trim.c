#include "follow/trim.h"

#include "base/clock.h"

enum { MARGIN = 4 }; /* steps that are kept before the first whose place is a guess */
/* A cut that a sweep finds loses next to nothing, so only this part of the usual events is kept before it. */
enum { KEPT_EVENTS_PER_UNSWEPT = 32 };

/* The event before which nothing is open that must be waited for. */
static uint64_t limit_by_open(Workspace *workspace, const LiveObject *object, const Trimming *trimming) {
    bool may_pass = trimming->is_short_of_memory &&
                    workspace_inspect(workspace, &object->open, object->key).verdict == LINSWEEP_VALID;
    size_t passed = may_pass ? object->open.count : count_called_before(&object->open, object->abridged.cut);
    uint64_t first_open = passed < object->open.count ? object->open.items[passed].call.event : EVENT_NEVER;
    return MIN(MIN(first_open, trimming->moment.first_keyless), trimming->moment.events);
}

/* Returns the event up to which the abridged history may follow it, so that the two go back equally far. A
 * state that comes from a replay does not say what is unconfirmed, so such an order always keeps its lag. */
static uint64_t trim_order(Workspace *workspace, LiveObject *object, const Trimming *trimming,
                           uint64_t event) {
    KeptOrder *order = &object->order;
    bool fixes_all = is_idle(object, trimming) && !workspace_summarizer(workspace)->read_state;
    if (count_called_before(&order->unplaced, event) > (fixes_all ? 0 : order->lag)) {
        Extension extension = {.fixing = fixes_all ? FIX_ALL : FIX_NOW};
        if (live_object_extend(workspace, object, extension).verdict != LINSWEEP_VALID) {
            extension.uses_spare = true;
            live_object_extend(workspace, object, extension);
        }
    }
    uint64_t unconfirmed =
        trimming->is_short_of_memory ? EVENT_NEVER : state_unconfirmed_since(&order->current);
    if (workspace_require(workspace, true))
        kept_order_forget(workspace, order, MIN(event, unconfirmed),
                          unconfirmed < event ? MIN((size_t)MARGIN, workspace->limits.lag) : 0);
    return MIN(event, kept_order_first_call(order));
}

/* Each sweep is short, and there are as many as the time allows. After one that finds no cut, the next waits
 * until the history is twice as long. */
static void trim_by_sweeping(Workspace *workspace, LiveObject *object, Trimming *trimming, uint64_t event) {
    Abridged *abridged = &object->abridged;
    size_t count = abridged->operations.count;
    if (trimming->sweep_seconds <= 0 || count < object->sweep_at ||
        count_called_before(&abridged->operations, event) <= workspace->limits.lag)
        return;
    double began = clock_seconds();
    uint64_t cut = abridged->cut;
    abridged_cut(workspace, abridged, &object->open, object->key, event);
    object->sweep_at = abridged->cut == cut ? 2 * count : 0;
    trimming->sweep_seconds -= clock_seconds() - began;
}

static void release_spare_memory(LiveObject *object) {
    ARRAY_SHRINK(object->abridged.operations);
    ARRAY_SHRINK(object->order.steps);
    ARRAY_SHRINK(object->order.unplaced);
}

void trim_object(Workspace *workspace, LiveObject *object, Trimming *trimming) {
    bool is_swept = !workspace_summarizer(workspace)->abridge, idles = is_idle(object, trimming);
    bool has_grown = object->abridged.operations.count >= object->trim_at || object->abridged.is_void;
    bool is_due = idles ? !object->is_trimmed_for_good : has_grown;
    if ((object->standing != STANDING_VALID && object->standing != STANDING_UNKNOWN) || !(is_due || is_swept))
        return;
    uint64_t limit = limit_by_open(workspace, object, trimming), events = trimming->moment.events;
    if (is_due) {
        uint64_t event = idles ? limit : MIN(limit, trimming->old_before);
        if (!object->is_lost)
            event = trim_order(workspace, object, trimming, event);
        if (!is_swept && workspace_require(workspace, true))
            abridged_cut(workspace, &object->abridged, &object->open, object->key, event);
        size_t count = object->abridged.operations.count;
        object->trim_at = count + MAX(count / 2, workspace->limits.lag);
        object->is_trimmed_for_good = idles;
        release_spare_memory(object);
    }
    uint64_t unswept = idles ? 0 : MIN(workspace->limits.kept_events / KEPT_EVENTS_PER_UNSWEPT, events);
    if (is_swept && workspace_require(workspace, true))
        trim_by_sweeping(workspace, object, trimming, MIN(limit, events - unswept));
}
