/* Support in containers. Leave out every operation on some items of a valid history, and it is still valid;
 * so an item's operations stay or go together, an episode at a time. Crashed removals stay as far as there
 * are items for them to have taken. */
#include "explain/shrink/support.h"

static bool names_item(Touch touch) { return touch.kind == TOUCH_ADDS || touch.kind == TOUCH_REMOVES; }

static bool is_over_before(const Support *support, const Episode *episode, const Part *part) {
    return has_one_lane(&support->inquiry->rules) && episode->balance == 0 && episode->end < part->begin;
}

/* `current` is the item's latest episode. One that is there from the start has a single episode. */
static bool join_episode(Support *support, Word index, Word *current) {
    Touch touch = support->footprint.touches.items[index];
    const Part *part = &support->excerpt->items[touch.part];
    if (*current == NONE || is_over_before(support, &support->episodes.items[*current], part)) {
        bool initial = starts_with_item(&support->inquiry->rules, touch.value);
        Episode fresh = {.object = part->place.object,
                         .last_touch = NONE,
                         .previous = *current,
                         .begin = initial ? 0 : part->begin,
                         .end = initial ? TIME_NEVER : 0};
        *current = (Word)support->episodes.count;
        if (!ARRAY_PUSH(support->episodes, fresh))
            return false;
    }
    Episode *episode = &support->episodes.items[*current];
    episode->balance += touch.kind == TOUCH_ADDS ? 1 : -1;
    episode->end = MAX(episode->end, part->end);
    support->episode_of.items[index] = *current;
    support->earlier_touch.items[index] = episode->last_touch;
    episode->last_touch = index;
    return true;
}

bool find_episodes(Support *support) {
    size_t count = support->footprint.touches.count;
    Index items = {0};
    Words current = {0};
    support->episodes.count = 0;
    bool room = words_fill(&current, count, NONE) && ARRAY_RESIZE(support->episode_of, count) &&
                ARRAY_RESIZE(support->earlier_touch, count);
    for (Word i = 0; room && i < count; i++) {
        Touch touch = support->footprint.touches.items[i];
        uint64_t item = pair_key(support->excerpt->items[touch.part].place.object, touch.value);
        room = !names_item(touch) || join_episode(support, i, &current.items[index_add(&items, item)]);
    }
    room = room && !items.failed;
    index_free(&items);
    ARRAY_FREE(current);
    return room;
}

/* Returns how many more items crashed removals could now take. An episode that removes more than it adds
 * keeps the one before, so that an item that comes out twice does not look like one that never went in. */
static int64_t keep_episode(Support *support, Word index) {
    int64_t left = 0;
    while (index != NONE && !support->episodes.items[index].kept) {
        Episode *episode = &support->episodes.items[index];
        episode->kept = true;
        left += MAX(episode->balance, 0);
        for (Word touch = episode->last_touch; touch != NONE; touch = support->earlier_touch.items[touch])
            support_keep(support, support->footprint.touches.items[touch].part);
        index = episode->balance < 0 ? episode->previous : NONE;
    }
    return left;
}

static int64_t keep_present(Support *support, const Part *counter) {
    int64_t left = 0;
    for (Word i = 0; i < support->episodes.count; i++) {
        const Episode *episode = &support->episodes.items[i];
        bool later = has_one_lane(&support->inquiry->rules) && counter->end < episode->begin;
        if (episode->object == counter->place.object && !later && !is_over_before(support, episode, counter))
            left += keep_episode(support, i);
    }
    return left;
}

static int64_t keep_pending(Support *support) {
    const Footprints *footprint = &support->footprint;
    int64_t left = 0;
    for (uint32_t part; support_next(support, &part);)
        for (Word i = footprint->starts.items[part]; i < footprint->starts.items[part + 1]; i++) {
            if (names_item(footprint->touches.items[i]))
                left += keep_episode(support, support->episode_of.items[i]);
            else if (footprint->touches.items[i].kind == TOUCH_COUNTS)
                left += keep_present(support, &support->excerpt->items[part]);
        }
    return left;
}

static void keep_crashed_removals(Support *support, int64_t items) {
    for (size_t i = 0; i < support->footprint.touches.count; i++) {
        Touch touch = support->footprint.touches.items[i];
        if (touch.kind != TOUCH_REMOVES_ANY || support->is_later_twin.items[touch.part])
            continue;
        Word twin = touch.part;
        for (int64_t kept = 0; kept < items && twin != NONE; kept++, twin = support->next_twin.items[twin])
            support_keep(support, twin);
    }
}

void support_by_items(Support *support) {
    const Rules *rules = &support->inquiry->rules;
    int64_t left = rules->initial == VALUE_ABSENT ? 0 : (int64_t)value_count(rules->values, rules->initial);
    for (size_t i = 0; i < support->episodes.count; i++)
        support->episodes.items[i].kept = false;
    for (Word i = 0; left && i < support->footprint.touches.count; i++) {
        Touch touch = support->footprint.touches.items[i];
        if (names_item(touch) && starts_with_item(rules, touch.value))
            support_keep(support, touch.part);
    }
    do {
        left += keep_pending(support);
        keep_crashed_removals(support, left);
    } while (support->pending.count && inquiry_goes_on(support->inquiry));
}
