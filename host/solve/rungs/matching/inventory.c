#include "solve/rungs/matching/inventory.h"

#include <string.h>

/* The lists of open operations are quadratic in a long busy period under the weaker conditions. */
enum { MOST_LISTED_PER_ACCESS = MOST_SLOTS, MOST_LISTED_BESIDES = 1 << 22, MOST_LISTED = 1 << 30 };

static bool survey_values(Inventory *inventory) {
    const ContainerHistory *history = &inventory->history;
    if (!ARRAY_RESIZE(inventory->values, history->value_count))
        return false;
    ValueFacts *values = memset(inventory->values.items, 0, history->value_count * sizeof *values);
    for (size_t i = 0; i < history->accesses.count; i++) {
        const Access *access = &history->accesses.items[i];
        ValueFacts *facts = &values[access->value];
        facts->adds += access->kind == ACCESS_ADD;
        if (access->completion == TIME_NEVER) {
            facts->crashed_count++;
        } else if (access->kind != ACCESS_ADD) {
            facts->removals += access->kind == ACCESS_REMOVE;
            facts->last_peek = access->kind == ACCESS_PEEK ? access->call : facts->last_peek;
            facts->last_due = MAX(facts->last_due, access->completion);
            facts->is_drained |= precedes_next(history, i);
        }
    }
    return true;
}

static bool list_crashed(Inventory *inventory) {
    const ContainerHistory *history = &inventory->history;
    ValueFacts *values = inventory->values.items;
    Word count = 0;
    for (Word value = 0; value < history->value_count; value++)
        values[value].first_crashed = count += values[value].crashed_count;
    if (!ARRAY_RESIZE(inventory->crashed, count))
        return false;
    for (Word i = (Word)history->accesses.count; i-- > 0;)
        if (history->accesses.items[i].completion == TIME_NEVER)
            inventory->crashed.items[--values[history->accesses.items[i].value].first_crashed] = i;
    return true;
}

static bool find_empty_results(Inventory *inventory) {
    const Schedule *results = &inventory->results;
    if (!words_fill(&inventory->next_empty, results->operations.count + 1, TIME_NEVER))
        return false;
    Time *next_empty = inventory->next_empty.items;
    for (size_t i = results->operations.count; i-- > 0;) {
        const Scheduled *result = &results->operations.items[i];
        bool ends_empty = results->accesses[result->access + result->steps - 1].kind == ACCESS_EMPTY;
        next_empty[i] = MIN(next_empty[i + 1], ends_empty ? result->call : TIME_NEVER);
    }
    return true;
}

bool inventory_fill(Inventory *inventory, const Problem *problem) {
    const ContainerHistory *history = &inventory->history;
    if (!container_history_fill(&inventory->history, problem))
        return false;
    size_t most_listed =
        MIN(MOST_LISTED_PER_ACCESS * history->accesses.count + MOST_LISTED_BESIDES, (size_t)MOST_LISTED);
    return schedule_fill(&inventory->adds, history, true, most_listed) &&
           schedule_fill(&inventory->results, history, false, most_listed) && survey_values(inventory) &&
           list_crashed(inventory) && find_empty_results(inventory);
}

uint64_t inventory_bytes(const Inventory *inventory) {
    return inventory->history.accesses.capacity * (sizeof(Access) + sizeof(Scheduled) + 3 * sizeof(Word)) +
           (inventory->adds.open.capacity + inventory->results.open.capacity) * sizeof(Word) +
           inventory->values.capacity * sizeof(ValueFacts);
}

void inventory_free(Inventory *inventory) {
    container_history_free(&inventory->history);
    schedule_free(&inventory->adds);
    schedule_free(&inventory->results);
    ARRAY_FREE(inventory->values);
    ARRAY_FREE(inventory->crashed);
    ARRAY_FREE(inventory->next_empty);
}
