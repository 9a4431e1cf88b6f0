#include "solve/container_history.h"

#include "problem/timeline.h"

#include <assert.h>

typedef struct {
    ContainerHistory *history;
    const Problem *problem;
    Words first_access; /* by entry */
    Time now;
    bool has_crashed_drain, no_memory;
} Expansion;

static Access access_of_entry(const Problem *problem, Word entry) {
    return problem->access_of(problem, &problem->entries.items[entry]);
}

static void call(Expansion *expansion, Word entry, AccessKind kind, Word value, bool completes_at_once) {
    ContainerHistory *history = expansion->history;
    Access access = {expansion->now++, TIME_NEVER, kind, value, 0};
    if (completes_at_once)
        access.completion = expansion->now++;
    history->value_count = MAX(history->value_count, value + 1);
    expansion->no_memory |= expansion->now > INT32_MAX || !ARRAY_PUSH(history->accesses, access) ||
                            !ARRAY_PUSH(history->entries, entry);
}

/* A later crashed drain could do nothing that the first cannot. */
static void call_crashed_drain(Expansion *expansion, Word entry) {
    const Problem *problem = expansion->problem;
    if (expansion->has_crashed_drain)
        return;
    expansion->has_crashed_drain = true;
    size_t items = problem->start.items[0];
    for (Word i = 0; i < problem->entries.count; i++)
        items += access_of_entry(problem, i).kind == ACCESS_ADD;
    while (items-- > 0)
        call(expansion, entry, ACCESS_REMOVE, 0, false);
}

/* `completes_next` says that no other event lies between the entry's call and its completion. */
static void call_entry(Expansion *expansion, Word entry, bool completes_next) {
    Access access = access_of_entry(expansion->problem, entry);
    expansion->first_access.items[entry] = (Word)expansion->history->accesses.count;
    if (access.kind != ACCESS_DRAIN) {
        call(expansion, entry, access.kind, access.value, completes_next);
    } else if (access.completion == TIME_NEVER) {
        call_crashed_drain(expansion, entry);
    } else {
        for (Word i = 0; i < access.expected; i++)
            call(expansion, entry, ACCESS_REMOVE, expansion->problem->pool.items[access.value + i],
                 completes_next);
        call(expansion, entry, ACCESS_EMPTY, 0, completes_next);
    }
}

static void complete_entry(Expansion *expansion, Word entry) {
    ContainerHistory *history = expansion->history;
    for (size_t i = expansion->first_access.items[entry];
         i < history->entries.count && history->entries.items[i] == entry; i++)
        history->accesses.items[i].completion = expansion->now++;
}

static void expand(Expansion *expansion, const Words *endpoints) {
    const Word *start = expansion->problem->start.items;
    for (Word i = 1; i <= start[0]; i++)
        call(expansion, NONE, ACCESS_ADD, start[i], true);
    for (size_t i = 0; i < endpoints->count && !expansion->no_memory; i++) {
        Word entry = endpoint_entry(endpoints->items[i]);
        if (endpoint_returns(endpoints->items[i])) {
            complete_entry(expansion, entry);
        } else {
            bool completes_next =
                i + 1 < endpoints->count && endpoint_entry(endpoints->items[i + 1]) == entry;
            call_entry(expansion, entry, completes_next);
            i += completes_next;
        }
    }
}

/* With no initial item and no drain, each entry is one access at its own times. False if it is not so. */
static bool copy_entries(ContainerHistory *history, const Problem *problem) {
    Word count = (Word)problem->entries.count, greatest = 0;
    if (problem->start.items[0] > 0)
        return false;
    for (Word i = 0; i < count; i++) {
        const Access *access = &history->accesses.items[i];
        history->accesses.items[i] = access_of_entry(problem, i);
        history->entries.items[i] = i;
        if (access->kind == ACCESS_DRAIN)
            return false;
        greatest = MAX(greatest, access->value);
    }
    history->accesses.count = history->entries.count = count;
    history->value_count = greatest + 1;
    return true;
}

bool container_history_fill(ContainerHistory *history, const Problem *problem) {
    assert(is_container(problem));
    size_t count = problem->entries.count;
    if (!ARRAY_RESERVE(history->accesses, count) || !ARRAY_RESERVE(history->entries, count))
        return false;
    if (copy_entries(history, problem))
        return true;
    Expansion expansion = {.history = history, .problem = problem};
    Timeline timeline = {0};
    history->value_count = 1;
    bool ok = timeline_fill(&timeline, problem) && ARRAY_RESIZE(expansion.first_access, count);
    if (ok)
        expand(&expansion, &timeline.endpoints);
    timeline_free(&timeline);
    ARRAY_FREE(expansion.first_access);
    return ok && !expansion.no_memory;
}

void container_history_free(ContainerHistory *history) {
    ARRAY_FREE(history->accesses);
    ARRAY_FREE(history->entries);
}

Time container_history_time(const ContainerHistory *history, const Problem *problem, Time completion) {
    size_t index = 0;
    while (history->accesses.items[index].completion != completion)
        index++;
    assert(index < history->accesses.count && history->entries.items[index] != NONE);
    return problem->entries.items[history->entries.items[index]].due;
}

bool container_history_path(const ContainerHistory *history, const Problem *problem, const Order *order,
                            Path *path) {
    path->count = 0;
    if (!ARRAY_RESERVE(*path, order->count))
        return false;
    for (size_t i = 0; i < order->count; i++) {
        assert(order->items[i] < history->accesses.count);
        Word entry = history->entries.items[order->items[i]];
        if (entry == NONE)
            continue;
        bool goes_on = access_of_entry(problem, entry).kind == ACCESS_DRAIN &&
                       history->accesses.items[order->items[i]].kind != ACCESS_EMPTY;
        path->items[path->count++] =
            (PathStep){problem->entries.items[entry].origin, 0, goes_on ? STEP_MORE : STEP_DONE};
    }
    return true;
}
