#include "solve/monitored.h"

#include "solve/container_history.h"

#include <assert.h>

/* ---- Registers ---- */

/* A quick way to rule the register monitor out. It needs each write to have a value of its own, other than
 * the initial one, which cannot be with as many writes as states. */
static bool repeats_values(const Problem *problem) {
    Word writers = 0;
    for (size_t i = 0; i < problem->entries.count && writers < problem->state_count; i++)
        writers += !(problem->entries.items[i].action.traits & TRAIT_READ_ONLY);
    return writers == problem->state_count;
}

static MonitorVerdict ask_about_register(const Problem *problem, Time *wrong_by, Path *path) {
    if (repeats_values(problem))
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

/* ---- Containers ---- */

typedef struct {
    uint32_t adds;
    bool is_seen;    /* in a result */
    uint32_t number; /* what its next access is given as its value */
} ValueUse;

static bool is_repeated(const ValueUse *use) { return use->is_seen && use->adds > 1; }

/* Numbers the values again, in the same order. Each addition of a value that no result shows gets a number of
 * its own, since nothing could tell. Returns how many numbers that takes. */
static uint32_t number_values(const ContainerHistory *history, ValueUse *uses) {
    for (size_t i = 0; i < history->accesses.count; i++) {
        const Access *access = &history->accesses.items[i];
        uses[access->value].adds += access->kind == ACCESS_ADD;
        uses[access->value].is_seen |= access->kind != ACCESS_ADD;
    }
    uint32_t count = 1;
    for (uint32_t value = 1; value < history->value_count; value++) {
        uses[value].number = count;
        count += uses[value].is_seen ? !is_repeated(&uses[value]) : uses[value].adds;
    }
    return count;
}

/* Leaves what a monitor can take: no repeated values, no peeks unless `keeps_peeks`, and no order within a
 * drain that its times do not give. Leaving all of a value out of a linearization leaves a linearization, in
 * which the crashed removals that took it did not happen. So if the rest is invalid, so was the whole.
 * Returns whether nothing was left out. */
static bool keep_distinct_values(ContainerHistory *history, ValueUse *uses, bool keeps_peeks) {
    bool is_whole = true;
    size_t count = 0;
    history->value_count = number_values(history, uses);
    for (size_t i = 0; i < history->accesses.count; i++) {
        Access access = history->accesses.items[i];
        ValueUse *use = &uses[access.value];
        bool stays = (keeps_peeks || access.kind != ACCESS_PEEK) && !is_repeated(use);
        is_whole &= stays && !precedes_next(history, i);
        if (!stays)
            continue;
        access.value = use->is_seen ? use->number : use->number++;
        history->accesses.items[count] = access;
        history->entries.items[count++] = history->entries.items[i];
    }
    history->accesses.count = history->entries.count = count;
    return is_whole;
}

static MonitorVerdict ask_about_distinct_values(const Problem *problem, ContainerHistory *history,
                                                ValueUse *uses, Time *wrong_by, Path *path) {
    bool is_whole = keep_distinct_values(history, uses, problem->monitor == MONITOR_STACK);
    if (!is_whole && history->value_count == 1)
        return MONITOR_UNDECIDED;
    Accesses accesses = {history->accesses.items, (uint32_t)history->accesses.count, history->value_count};
    Order order = {0};
    MonitorVerdict verdict =
        monitor_check(problem->monitor, accesses, wrong_by, path && is_whole ? &order : NULL);
    if (verdict == MONITOR_INVALID)
        *wrong_by = container_history_time(history, problem, *wrong_by);
    else if (verdict == MONITOR_VALID &&
             (!is_whole || (path && !container_history_path(history, problem, &order, path))))
        verdict = MONITOR_UNDECIDED;
    ARRAY_FREE(order);
    return verdict;
}

static MonitorVerdict ask_about_container(const Problem *problem, Time *wrong_by, Path *path) {
    ContainerHistory history = {0};
    ValueUse *uses =
        container_history_fill(&history, problem) ? calloc(history.value_count, sizeof *uses) : NULL;
    MonitorVerdict verdict =
        uses ? ask_about_distinct_values(problem, &history, uses, wrong_by, path) : MONITOR_UNDECIDED;
    free(uses);
    container_history_free(&history);
    return verdict;
}

MonitorVerdict ask_monitor(const Problem *problem, Time *wrong_by, Path *path) {
    if (problem->monitor == MONITOR_NONE)
        return MONITOR_UNDECIDED;
    return (is_container(problem) ? ask_about_container : ask_about_register)(problem, wrong_by, path);
}
