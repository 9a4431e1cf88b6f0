#include "solve/monitored.h"

#include "models/operands.h"

/* A monitor's register starts as 0, so that state and the first one swap numbers. */
static uint32_t swapped(Word state, Word start) { return state == start ? 0 : state ? state : start; }

static Access access_of(const Problem *problem, const Entry *entry) {
    static const AccessKind kinds[] = {[CONTAINER_ADD] = ACCESS_ADD,
                                       [CONTAINER_REMOVE] = ACCESS_REMOVE,
                                       [CONTAINER_REMOVE_ANY] = ACCESS_REMOVE,
                                       [CONTAINER_EMPTY] = ACCESS_EMPTY};
    Action action = entry->action;
    Time completion = entry->kind == ENTRY_LIVE ? entry->due : TIME_NEVER;
    if (problem->monitor != MONITOR_REGISTER)
        return (Access){entry->call, completion, kinds[action.f], action.b, 0};
    Word start = problem->start.items[0];
    AccessKind kind = action.a == NONE ? ACCESS_WRITE : action.a == action.b ? ACCESS_READ : ACCESS_CAS;
    return (Access){entry->call, completion, kind, swapped(action.b, start),
                    kind == ACCESS_CAS ? swapped(action.a, start) : 0};
}

/* With more writers than states, some value is written twice. */
static bool repeats_values(const Problem *problem) {
    Word writers = 0;
    for (size_t i = 0; i < problem->entries.count && writers < problem->state_count; i++)
        writers += !(problem->entries.items[i].action.traits & TRAIT_READ_ONLY);
    return writers == problem->state_count;
}

MonitorVerdict ask_monitor(const Problem *problem, Time *wrong_by, Path *path) {
    if (problem->monitor == MONITOR_NONE || (problem->monitor == MONITOR_REGISTER && repeats_values(problem)))
        return MONITOR_UNDECIDED;
    uint32_t count = (uint32_t)problem->entries.count, values = 1;
    Access *accesses = malloc(count * sizeof *accesses);
    if (!accesses)
        return MONITOR_UNDECIDED;
    for (uint32_t i = 0; i < count; i++) {
        accesses[i] = access_of(problem, &problem->entries.items[i]);
        values = MAX(values, MAX(accesses[i].value, accesses[i].expected) + 1);
    }
    Order order = {0};
    MonitorVerdict verdict =
        monitor_check(problem->monitor, (Accesses){accesses, count, values}, wrong_by, path ? &order : NULL);
    if (path && verdict == MONITOR_VALID && !ARRAY_RESIZE(*path, order.count))
        verdict = MONITOR_UNDECIDED;
    for (size_t i = 0; path && verdict == MONITOR_VALID && i < order.count; i++)
        path->items[i] = (PathStep){problem->entries.items[order.items[i]].origin, 0, STEP_DONE};
    ARRAY_FREE(order);
    free(accesses);
    return verdict;
}
