#include "follow/certainty.h"

#include "base/clock.h"

enum { LEAST_REACH = 2048, MOST_CHANGEABLE = 32 };
#define SUBSTITUTING_SECONDS 0.25

static bool keep_violation(Workspace *workspace, LiveObject *object) {
    object->violation.count = 0;
    return workspace_require(workspace,
                             merge_live(&object->violation, workspace->list.items, workspace->list.count));
}

static CheckResult solve_list(Workspace *workspace, const LiveObject *object) {
    return workspace_solve(workspace, &workspace->rules, object->key,
                           (Request){object->patience, .is_speculative = true});
}

/* An operation can excuse nothing that had gone wrong before it was called. */
static bool fails_before(Workspace *workspace, LiveObject *object, uint64_t call) {
    abridged_extract(workspace, &object->abridged,
                     (Extract){&object->open, call, MIN(call, object->valid_until), LEAST_REACH});
    CheckResult result = solve_list(workspace, object);
    if (result.verdict != LINSWEEP_INVALID)
        return false;
    object->result = result;
    return keep_violation(workspace, object);
}

/* ---- Trying every value ---- */

typedef struct {
    size_t index; /* in the workspace's list */
    LiveOperations substitutes;
    size_t chosen;
} Changeable;

typedef struct {
    Changeable items[MOST_CHANGEABLE];
    size_t count;
} Changeables;

/* False if there are too many. */
static bool list_changeables(Workspace *workspace, Changeables *changeables) {
    const LiveOperations *list = &workspace->list;
    for (size_t i = 0; i < list->count; i++) {
        if (!list->items[i].is_open || !may_change_value(&workspace->rules, &list->items[i].operation))
            continue;
        if (changeables->count == MOST_CHANGEABLE)
            return false;
        Changeable *changeable = &changeables->items[changeables->count++];
        *changeable = (Changeable){.index = i};
        workspace_summarizer(workspace)->list_substitutes(&workspace->summarizing, list, &list->items[i],
                                                          &changeable->substitutes);
    }
    return workspace_require(workspace, true);
}

/* Counts through the combinations. False after the last. */
static bool choose_next(Changeables *changeables) {
    for (Changeable *changeable = changeables->items; changeable < changeables->items + changeables->count;
         changeable++) {
        if (++changeable->chosen < changeable->substitutes.count)
            return true;
        changeable->chosen = 0;
    }
    return false;
}

static bool fails_with_any_values(Workspace *workspace, LiveObject *object, uint64_t first_call) {
    abridged_extract(
        workspace, &object->abridged,
        (Extract){&object->open, EVENT_NEVER, MIN(first_call, object->valid_until), LEAST_REACH});
    Changeables changeables = {0};
    double deadline = clock_seconds() + SUBSTITUTING_SECONDS;
    bool fails = list_changeables(workspace, &changeables);
    for (bool has_more = true; fails && has_more; has_more = choose_next(&changeables)) {
        for (size_t i = 0; i < changeables.count; i++) {
            const Changeable *changeable = &changeables.items[i];
            workspace->list.items[changeable->index] = changeable->substitutes.items[changeable->chosen];
        }
        fails = clock_seconds() < deadline && solve_list(workspace, object).verdict == LINSWEEP_INVALID;
    }
    for (size_t i = 0; i < changeables.count; i++)
        ARRAY_FREE(changeables.items[i].substitutes);
    return fails;
}

/* Most harnesses never change a value. One that does has either done so before, or invokes with nil. */
static bool is_waited_for(const Workspace *workspace, const LiveObject *object, const Operation *open) {
    return may_change_value(&workspace->rules, open) &&
           (!object->has_waited || open->input == VALUE_NIL || workspace->warnings.changed_writes);
}

bool is_certainly_invalid(Workspace *workspace, LiveObject *object, Moment moment) {
    uint64_t first = moment.first_keyless_change;
    for (size_t i = 0; i < object->open.count; i++)
        if (is_waited_for(workspace, object, &object->open.items[i].operation))
            first = MIN(first, object->open.items[i].call.event);
    bool can_substitute =
        workspace_summarizer(workspace)->list_substitutes && moment.first_keyless_change == EVENT_NEVER;
    bool is_certain = keep_violation(workspace, object) && first >= object->abridged.cut &&
                      (first == EVENT_NEVER || fails_before(workspace, object, first) ||
                       (can_substitute && fails_with_any_values(workspace, object, first)));
    if (!is_certain)
        ARRAY_FREE(object->violation);
    return is_certain;
}
