#include "explain/shrink/support.h"

enum { PARTS_BETWEEN_CLOCKS = 64 };

/* Under sequential consistency twins follow different operations, and one string can need an append many
 * times. */
static bool can_be_twin(const Support *support, const Part *part) {
    const Rules *rules = &support->inquiry->rules;
    return is_crashed(part) && has_one_lane(rules) && !is_named(rules, &part->operation, "append");
}

static bool find_twins(Support *support) {
    const Excerpt *excerpt = support->excerpt;
    Index actions = {0}, classes = {0};
    Words latest = {0};
    bool room = words_fill(&support->next_twin, excerpt->count, NONE) &&
                words_fill(&latest, excerpt->count, NONE) &&
                ARRAY_RESIZE(support->is_later_twin, excerpt->count);
    for (uint32_t i = 0; room && i < excerpt->count; i++) {
        const Part *part = &excerpt->items[i];
        support->is_later_twin.items[i] = false;
        if (!can_be_twin(support, part))
            continue;
        uint32_t action = index_add(&actions, pair_key(part->operation.f, part->operation.input));
        Word *twin = &latest.items[index_add(&classes, pair_key(part->place.object, action))];
        if (*twin != NONE) {
            support->next_twin.items[*twin] = i;
            support->is_later_twin.items[i] = true;
        }
        *twin = i;
    }
    room = room && !actions.failed && !classes.failed;
    index_free(&actions);
    index_free(&classes);
    ARRAY_FREE(latest);
    return room;
}

bool support_prepare(Inquiry *inquiry, const Excerpt *excerpt, Support *support) {
    support->inquiry = inquiry;
    support->excerpt = excerpt;
    support->family = family_of(&inquiry->rules);
    size_t count = excerpt->count;
    bool room = footprint_of(inquiry, excerpt, &support->footprint) && find_twins(support) &&
                ARRAY_RESIZE(support->marks, count) && ARRAY_RESERVE(support->pending, count);
    if (room && has_cells(support->family))
        room = ARRAY_RESIZE(support->spare_twin, count) && ARRAY_RESIZE(support->visits, count) &&
               ARRAY_RESERVE(support->chain, count) &&
               writers_index(inquiry, excerpt, &support->footprint, support->is_later_twin.items,
                             &support->writers);
    else if (room && support->family == FAMILY_CONTAINER)
        room = find_episodes(support);
    return inquiry_got(inquiry, room);
}

void support_free(Support *support) {
    footprint_free(&support->footprint);
    writers_free(&support->writers);
    ARRAY_FREE(support->next_twin);
    ARRAY_FREE(support->is_later_twin);
    ARRAY_FREE(support->spare_twin);
    ARRAY_FREE(support->visits);
    ARRAY_FREE(support->chain);
    ARRAY_FREE(support->episodes);
    ARRAY_FREE(support->episode_of);
    ARRAY_FREE(support->earlier_touch);
    ARRAY_FREE(support->marks);
    ARRAY_FREE(support->pending);
}

bool support_next(Support *support, uint32_t *part) {
    if (!support->pending.count)
        return false;
    *part = support->pending.items[--support->pending.count];
    return *part % PARTS_BETWEEN_CLOCKS || inquiry_goes_on(support->inquiry);
}

/* Knowing nothing of the model, any change to an object may be observed by whatever does not precede it. */
static void support_blindly(Support *support) {
    const Rules *rules = &support->inquiry->rules;
    const Excerpt *excerpt = support->excerpt;
    Words reach = {0}; /* by object: the last end of a completed part that is kept */
    if (!inquiry_got(support->inquiry, words_fill(&reach, support->inquiry->object_count, 0)))
        return;
    for (uint32_t next = 0, kept; inquiry_goes_on(support->inquiry) && support->pending.count;) {
        while (support_next(support, &kept)) {
            const Part *part = &excerpt->items[kept];
            Time *until = &reach.items[part->place.object];
            if (!is_crashed(part))
                *until = has_one_lane(rules) ? MAX(*until, part->end) : TIME_NEVER;
        }
        for (; next < excerpt->count; next++) {
            const Part *part = &excerpt->items[next];
            bool in_reach = part->begin < reach.items[part->place.object];
            if (in_reach && !changes_nothing(rules, &part->operation))
                support_keep(support, next);
            else if (!in_reach && splits_by_object(rules->condition))
                break;
        }
    }
    ARRAY_FREE(reach);
}

bool support_surely_keeps(const Support *support, size_t from, size_t to) {
    if (support->family <= FAMILY_CONTAINER)
        return false;
    const Part *parts = support->excerpt->items;
    size_t last = support->excerpt->count;
    while (last > to && (is_crashed(&parts[last - 1]) || !parts[last - 1].wanted))
        last--;
    bool keeps = last > to;
    for (size_t i = from; keeps && i < to; i++)
        keeps = parts[i].place.object == parts[last - 1].place.object &&
                !changes_nothing(&support->inquiry->rules, &parts[i].operation);
    return keeps;
}

bool support_without(Support *support, size_t from, size_t to, Excerpt *result) {
    const Excerpt *excerpt = support->excerpt;
    support->pending.count = result->count = 0;
    for (uint32_t i = 0; i < excerpt->count; i++) {
        support->marks.items[i] = 0;
        if (excerpt->items[i].wanted && (i < from || i >= to))
            support_keep(support, i);
    }
    if (has_cells(support->family))
        support_by_cells(support);
    else if (support->family == FAMILY_CONTAINER)
        support_by_items(support);
    else
        support_blindly(support);
    for (size_t i = 0; i < excerpt->count; i++) {
        uint8_t marks = support->marks.items[i];
        if (!(marks & MARK_KEPT))
            continue;
        Part part = excerpt->items[i];
        part.wanted &= i < from || i >= to;
        part.eclipsed |= (marks & MARK_ECLIPSED) != 0;
        part.testifies = marks & MARK_TESTIFIES;
        if (!inquiry_got(support->inquiry, ARRAY_PUSH(*result, part)))
            return false;
    }
    return inquiry_goes_on(support->inquiry);
}
