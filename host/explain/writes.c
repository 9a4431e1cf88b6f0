#include "explain/writes.h"

#define EVERY_VALUE VALUE_ABSENT

enum { BYTES_PER_WRITE = 96 }; /* in two lists and their index, while they are sorted */

typedef struct {
    const IndexedWrite *first, *end;
} WriteRange;

static uint64_t cell_key(const WriteIndex *writes, Effect effect) {
    return pair_key(entry_of(writes->effects, effect)->id.object, effect.cell);
}

static uint64_t list_key(uint32_t cell, bool crashed, Value value) {
    return pair_key(2 * cell + crashed, value);
}

static Effect effect_of(const WriteIndex *writes, const IndexedWrite *write) {
    return writes->effects->list.items[write->effect];
}

/* A counting sort by list, which keeps the order of call. */
static bool sort_by_list(WriteIndex *writes) {
    size_t count = writes->sorted.count, lists = writes->lists.keys.count;
    IndexedWrite *unsorted = writes->sorted.items, *sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted || !words_fill(&writes->starts, lists + 2, 0)) {
        free(sorted);
        return false;
    }
    Word *starts = writes->starts.items;
    for (size_t i = 0; i < count; i++)
        starts[unsorted[i].list + 2]++;
    for (size_t list = 0; list < lists; list++)
        starts[list + 2] += starts[list + 1];
    for (size_t i = 0; i < count; i++)
        sorted[starts[unsorted[i].list + 1]++] = unsorted[i];
    for (size_t i = 1; i < count; i++)
        if (sorted[i].list == sorted[i - 1].list)
            sorted[i].latest_end = MAX(sorted[i].latest_end, sorted[i - 1].latest_end);
    free(unsorted);
    writes->sorted.items = sorted;
    writes->sorted.capacity = count + 1;
    return true;
}

bool write_index_fill(Rechecker *rechecker, const Effects *effects, const bool *omitted, WriteIndex *writes) {
    writes->rechecker = rechecker;
    writes->effects = effects;
    writes->sorted.count = 0;
    index_clear(&writes->cells);
    index_clear(&writes->lists);
    size_t count = 0;
    for (size_t i = 0; i < effects->list.count; i++)
        count += !is_need(effects->list.items[i]);
    bool ok = 2 * count < writes->sorted.capacity || rechecker_afford(rechecker, count * BYTES_PER_WRITE);
    for (uint32_t i = 0; ok && i < effects->list.count; i++) {
        Effect effect = effects->list.items[i];
        const ExcerptEntry *entry = entry_of(effects, effect);
        if (is_need(effect) || (omitted && omitted[effect.entry]))
            continue;
        uint32_t cell = index_add(&writes->cells, cell_key(writes, effect));
        uint32_t of_cell = index_add(&writes->lists, list_key(cell, is_crashed(entry), EVERY_VALUE));
        uint32_t of_value = index_add(&writes->lists, list_key(cell, is_crashed(entry), effect.value));
        ok = ARRAY_PUSH(writes->sorted, (IndexedWrite){of_cell, i, entry->end}) &&
             ARRAY_PUSH(writes->sorted, (IndexedWrite){of_value, i, entry->end});
    }
    return rechecker_require(rechecker,
                             ok && !writes->cells.failed && !writes->lists.failed && sort_by_list(writes));
}

void write_index_free(WriteIndex *writes) {
    index_free(&writes->cells);
    index_free(&writes->lists);
    ARRAY_FREE(writes->sorted);
    ARRAY_FREE(writes->starts);
}

/* The writes of one list that begin before a time. */
static WriteRange list_before(const WriteIndex *writes, Effect need, bool crashed, Value value, Time time) {
    uint32_t cell = index_find(&writes->cells, cell_key(writes, need));
    uint32_t list = cell == INDEX_MISSING ? cell : index_find(&writes->lists, list_key(cell, crashed, value));
    if (list == INDEX_MISSING)
        return (WriteRange){0};
    const IndexedWrite *sorted = writes->sorted.items;
    Word low = writes->starts.items[list], high = writes->starts.items[list + 1];
    while (low < high) {
        Word middle = low + (high - low) / 2;
        if (entry_of(writes->effects, effect_of(writes, &sorted[middle]))->begin < time)
            low = middle + 1;
        else
            high = middle;
    }
    return (WriteRange){sorted + writes->starts.items[list], sorted + low};
}

uint32_t find_overwriter(const WriteIndex *writes, Effect need) {
    const Rules *rules = writes->effects->rules;
    if (explainer_of(rules)->visibility != SEES_LATEST)
        return need.entry;
    if (rules->condition == CONDITION_SERIALIZABLE)
        return NONE;
    const ExcerptEntry *observer = entry_of(writes->effects, need);
    WriteRange range = list_before(writes, need, false, EVERY_VALUE, observer->begin);
    while (range.end != range.first) {
        Effect write = effect_of(writes, --range.end);
        if (write.kind == EFFECT_WRITES && precedes(entry_of(writes->effects, write), observer))
            return write.entry;
    }
    return NONE;
}

/* Whether the observer could have seen a write, had nothing overwritten it. */
static bool is_visible(const Effects *effects, uint32_t observer, Effect write, Effect need) {
    const Explainer *explainer = explainer_of(effects->rules);
    if ((write.entry == observer && explainer->visibility != SEES_OWN_OR_OVERLAPPING) ||
        precedes(&effects->excerpt->items[observer], entry_of(effects, write)))
        return false;
    return could_supply(effects->rules, write, need);
}

/* Goes backwards through the crashed writes, or the completed ones. */
static void look_through(const WriteIndex *writes, Effect need, bool crashed, SourceQuery *query) {
    const Effects *effects = writes->effects;
    const ExcerptEntry *entries = effects->excerpt->items;
    const ExcerptEntry *overwriter = query->overwriter == NONE ? NULL : &entries[query->overwriter];
    bool needs_equal = need.kind == EFFECT_NEEDS && !explainer_of(effects->rules)->could_supply;
    WriteRange range = list_before(writes, need, crashed, needs_equal ? need.value : EVERY_VALUE,
                                   has_one_group(effects->rules) ? entries[query->observer].end : TIME_NEVER);
    while (range.end != range.first && (needs_equal || rechecker_can_go_on(writes->rechecker))) {
        Effect write = effect_of(writes, --range.end);
        bool is_overwritten = overwriter && precedes(&entries[write.entry], overwriter);
        query->misses_older_write |= is_overwritten;
        bool so_are_the_rest =
            is_overwritten && has_one_group(effects->rules) && range.end->latest_end < overwriter->begin;
        if (so_are_the_rest && (query->plain_sources || query->stale != NONE))
            return;
        if (!is_visible(effects, query->observer, write, need))
            continue;
        if (!is_overwritten) {
            query->sources++;
            query->plain_sources +=
                !crashed || !is_need(effects->list.items[effects->starts.items[write.entry]]);
            query->visit(query->context, write.entry);
        } else if (query->stale == NONE) {
            query->stale = write.entry;
        }
    }
}

void find_sources(const WriteIndex *writes, Effect need, SourceQuery *query) {
    assert(is_need(need));
    query->sources = query->plain_sources = 0;
    query->stale = NONE;
    query->misses_older_write = false;
    look_through(writes, need, true, query);
    look_through(writes, need, false, query);
}
