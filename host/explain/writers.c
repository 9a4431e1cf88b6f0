#include "explain/writers.h"

#include "models/builtin.h"

#include <string.h>

#define EVERY_VALUE VALUE_ABSENT

typedef struct {
    const Writer *first, *end;
} Span;

static uint64_t cell_key(const Writers *writers, Touch touch) {
    return pair_key(writers->excerpt->items[touch.part].place.object, touch.cell);
}

static uint64_t list_key(uint32_t cell, bool crashed, Value value) {
    return pair_key(2 * cell + crashed, value);
}

static Touch touch_at(const Writers *writers, const Writer *writer) {
    return writers->footprint->touches.items[writer->touch];
}

static const Part *part_at(const Writers *writers, const Writer *writer) {
    return &writers->excerpt->items[touch_at(writers, writer).part];
}

/* A counting sort by list, which keeps the order of call. */
static bool sort_entries(Writers *writers) {
    size_t count = writers->entries.count, lists = writers->lists.keys.count;
    Writer *sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted || !words_fill(&writers->starts, lists + 2, 0)) {
        free(sorted);
        return false;
    }
    Word *starts = writers->starts.items;
    for (size_t i = 0; i < count; i++)
        starts[writers->entries.items[i].list + 2]++;
    for (size_t list = 0; list < lists; list++)
        starts[list + 2] += starts[list + 1];
    for (size_t i = 0; i < count; i++)
        sorted[starts[writers->entries.items[i].list + 1]++] = writers->entries.items[i];
    for (size_t i = 1; i < count; i++)
        if (sorted[i].list == sorted[i - 1].list)
            sorted[i].reach = MAX(sorted[i].reach, sorted[i - 1].reach);
    free(writers->entries.items);
    writers->entries.items = sorted;
    writers->entries.capacity = count + 1;
    return true;
}

bool writers_index(Inquiry *inquiry, const Excerpt *excerpt, const Footprints *footprint, const bool *omitted,
                   Writers *writers) {
    writers->inquiry = inquiry;
    writers->excerpt = excerpt;
    writers->footprint = footprint;
    writers->family = family_of(&inquiry->rules);
    writers->entries.count = 0;
    index_clear(&writers->cells);
    index_clear(&writers->lists);
    bool room = true;
    for (uint32_t i = 0; room && i < footprint->touches.count; i++) {
        Touch touch = footprint->touches.items[i];
        const Part *part = &excerpt->items[touch.part];
        if (is_need(touch) || (omitted && omitted[touch.part]))
            continue;
        uint32_t cell = index_add(&writers->cells, cell_key(writers, touch));
        uint32_t of_cell = index_add(&writers->lists, list_key(cell, is_crashed(part), EVERY_VALUE));
        uint32_t of_value = index_add(&writers->lists, list_key(cell, is_crashed(part), touch.value));
        room = ARRAY_PUSH(writers->entries, (Writer){of_cell, i, part->end}) &&
               ARRAY_PUSH(writers->entries, (Writer){of_value, i, part->end});
    }
    return inquiry_got(inquiry,
                       room && !writers->cells.failed && !writers->lists.failed && sort_entries(writers));
}

void writers_free(Writers *writers) {
    index_free(&writers->cells);
    index_free(&writers->lists);
    ARRAY_FREE(writers->entries);
    ARRAY_FREE(writers->starts);
}

/* The writers of one list that begin before a time. */
static Span list_before(const Writers *writers, Touch need, bool crashed, Value value, Time time) {
    uint32_t cell = index_find(&writers->cells, cell_key(writers, need));
    uint32_t list =
        cell == INDEX_MISSING ? cell : index_find(&writers->lists, list_key(cell, crashed, value));
    if (list == INDEX_MISSING)
        return (Span){0};
    const Writer *entries = writers->entries.items;
    Word low = writers->starts.items[list], high = writers->starts.items[list + 1];
    while (low < high) {
        Word middle = low + (high - low) / 2;
        if (part_at(writers, &entries[middle])->begin < time)
            low = middle + 1;
        else
            high = middle;
    }
    return (Span){entries + writers->starts.items[list], entries + low};
}

uint32_t find_shield(const Writers *writers, Touch need) {
    if (writers->family == FAMILY_HANDOFF)
        return need.part;
    if (writers->inquiry->rules.condition == CONDITION_SERIALIZABLE)
        return NONE;
    const Part *observer = &writers->excerpt->items[need.part];
    Span span = list_before(writers, need, false, EVERY_VALUE, observer->begin);
    while (span.end != span.first) {
        Touch write = touch_at(writers, --span.end);
        if (write.kind == TOUCH_WRITES && precedes(&writers->excerpt->items[write.part], observer))
            return write.part;
    }
    return NONE;
}

bool could_supply(const Writers *writers, Touch write, Touch need) {
    if (writers->family != FAMILY_STRING)
        return (write.value == need.value) == (need.kind == TOUCH_NEEDS);
    if (need.value == VALUE_NIL)
        return false;
    size_t piece_length, whole_length;
    const char *piece = value_text(writers->inquiry->values, write.value, &piece_length);
    const char *whole = value_text(writers->inquiry->values, need.value, &whole_length);
    size_t searched = write.kind == TOUCH_APPENDS ? whole_length : MIN(piece_length, whole_length);
    return memmem(whole, searched, piece, piece_length) != NULL;
}

static void look_through(const Writers *writers, Touch need, bool crashed, Lookup *lookup) {
    const Rules *rules = &writers->inquiry->rules;
    const Part *parts = writers->excerpt->items, *observer = &parts[lookup->observer];
    const Part *shield = lookup->shield == NONE ? NULL : &parts[lookup->shield];
    const Touch *touches = writers->footprint->touches.items;
    bool exact = need.kind == TOUCH_NEEDS && writers->family != FAMILY_STRING;
    bool sees_itself = writers->family == FAMILY_HANDOFF && rules->model != &model_exchanger;
    Span span = list_before(writers, need, crashed, exact ? need.value : EVERY_VALUE,
                            has_one_lane(rules) ? observer->end : TIME_NEVER);
    while (span.end != span.first) {
        Touch write = touch_at(writers, --span.end);
        bool hidden = shield && precedes(&parts[write.part], shield);
        lookup->eclipsed |= hidden;
        if (hidden && has_one_lane(rules) && span.end->reach < shield->begin &&
            (lookup->plain_sources || lookup->origin != NONE))
            return;
        if ((write.part == lookup->observer && !sees_itself) || precedes(observer, &parts[write.part]) ||
            !could_supply(writers, write, need))
            continue;
        if (!hidden) {
            lookup->sources++;
            lookup->plain_sources +=
                !crashed || !is_need(touches[writers->footprint->starts.items[write.part]]);
            lookup->visit(lookup->context, write.part);
        } else if (lookup->origin == NONE) {
            lookup->origin = write.part;
        }
    }
}

void find_sources(const Writers *writers, Touch need, Lookup *lookup) {
    lookup->sources = lookup->plain_sources = 0;
    lookup->origin = NONE;
    lookup->eclipsed = false;
    look_through(writers, need, true, lookup);
    look_through(writers, need, false, lookup);
}
