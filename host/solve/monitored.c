#include "solve/monitored.h"

#include <assert.h>

/* A quick way to rule the register monitor out. It needs each write to have a value of its own, other than
 * the initial one, which cannot be with as many writes as states. */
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
        accesses[i] = problem->access_of(problem, &problem->entries.items[i]);
        values = MAX(values, MAX(accesses[i].value, accesses[i].expected) + 1);
    }
    Order order = {0};
    MonitorVerdict verdict =
        monitor_check(problem->monitor, (Accesses){accesses, count, values}, wrong_by, path ? &order : NULL);
    if (path && verdict == MONITOR_VALID && !ARRAY_RESIZE(*path, order.count))
        verdict = MONITOR_UNDECIDED;
    for (size_t i = 0; path && verdict == MONITOR_VALID && i < order.count; i++) {
        assert(order.items[i] < count);
        path->items[i] = (PathStep){problem->entries.items[order.items[i]].origin, 0, STEP_DONE};
    }
    ARRAY_FREE(order);
    free(accesses);
    return verdict;
}
