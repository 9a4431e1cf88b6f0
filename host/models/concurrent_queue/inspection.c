/* One pass over the calls and returns looks for two things:
 *
 *   - An item that overtakes. Its enqueue is called after that of another by its producer has returned, and
 *     yet it must leave before the other can.
 *   - A scan whose result is out of bounds. It must count each claimed item that was enqueued before its call
 *     and is not dequeued until after its return. It cannot count one that was dequeued before its call, or
 * is not offered until after its return. */
#include "models/concurrent_queue/inspection.h"

#include "models/concurrent_queue/items.h"
#include "problem/timeline.h"

typedef struct {
    int64_t enqueued, dequeued; /* claimed items whose enqueues have returned; any whose dequeues have */
    Word last_leaver;           /* the latest `leaves_from` of the former */
} Returned;

typedef struct {
    const Problem *problem;
    int64_t offered, wanted; /* items whose enqueues have been called; claimed ones whose dequeues have */
    Returned returned;
    ARRAY(Returned) at_call; /* by entry */
    Words last_leaver; /* by producer: the latest `leaves_from` of the items whose enqueues have returned */
} Inspection;

/* The next two are false at a contradiction. */
static bool inspect_call(Inspection *inspection, Word index) {
    Action action = inspection->problem->entries.items[index].action;
    const Word *list = list_of(inspection->problem, action);
    inspection->at_call.items[index] = inspection->returned;
    for (Word k = 1; k <= list[0]; k++) {
        QueueClaim claim = claims_of(inspection->problem)[list[k]];
        if (enqueues(action) && claim.leaves_by < inspection->last_leaver.items[action.a])
            return false;
        inspection->offered += enqueues(action);
        inspection->wanted += !enqueues(action) && claim.leaves_by != NONE;
    }
    return true;
}

static bool inspect_return(Inspection *inspection, Word index) {
    Action action = inspection->problem->entries.items[index].action;
    const Word *list = list_of(inspection->problem, action);
    for (Word k = 1; enqueues(action) && k <= list[0]; k++) {
        QueueClaim claim = claims_of(inspection->problem)[list[k]];
        Word *last = &inspection->last_leaver.items[action.a];
        *last = MAX(*last, claim.leaves_from);
        inspection->returned.last_leaver = MAX(inspection->returned.last_leaver, *last);
        inspection->returned.enqueued += claim.leaves_by != NONE;
    }
    inspection->returned.dequeued += enqueues(action) ? 0 : list[0];
    if (action.f != QUEUE_SIZE && (action.f != QUEUE_DEQUEUE || !action.a))
        return true;
    Returned before = inspection->at_call.items[index];
    int64_t size = action.f == QUEUE_SIZE ? action.a : 0;
    if (size == 0 && before.last_leaver > inspection->problem->entries.items[index].due)
        return false; /* that item was there throughout */
    return before.enqueued - inspection->wanted <= size && size <= inspection->offered - before.dequeued;
}

bool find_contradiction(const Problem *problem, Time *reached) {
    Inspection inspection = {.problem = problem};
    Timeline timeline = {0};
    bool ok = timeline_fill(&timeline, problem) && ARRAY_RESIZE(inspection.at_call, problem->entries.count) &&
              words_fill(&inspection.last_leaver, problem->pool.items[QUEUE_PRODUCERS], 0);
    *reached = TIME_NEVER;
    for (size_t i = 0; ok && i < timeline.endpoints.count && *reached == TIME_NEVER; i++) {
        Word index = endpoint_entry(timeline.endpoints.items[i]);
        bool returns = endpoint_returns(timeline.endpoints.items[i]);
        if (!(returns ? inspect_return : inspect_call)(&inspection, index))
            *reached = returns ? problem->entries.items[index].due : problem->entries.items[index].call;
    }
    ARRAY_FREE(inspection.at_call);
    ARRAY_FREE(inspection.last_leaver);
    timeline_free(&timeline);
    return ok;
}
