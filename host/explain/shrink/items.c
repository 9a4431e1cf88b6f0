/* Support in containers. Leave out every operation on some items of a valid history, and it is still valid;
 * so an item's operations stay or go together, a lifetime at a time. Crashed removals stay as far as there
 * are items for them to have taken. */
#include "explain/shrink/support.h"

static bool names_item(Effect effect) {
    return effect.kind == EFFECT_ADDS || effect.kind == EFFECT_REMOVES || effect.kind == EFFECT_SEES;
}

static bool is_over_before(const Support *support, const ItemLifetime *lifetime, const ExcerptEntry *entry) {
    return has_one_group(&support->rechecker->rules) && lifetime->balance == 0 &&
           lifetime->end < entry->begin;
}

/* `current` is the item's latest lifetime. An item that is there from the start has only one. To see an item
 * begins none, unless it is the first. */
static bool join_lifetime(Support *support, Word index, Word *current) {
    Effect effect = support->effects.list.items[index];
    const ExcerptEntry *entry = &support->excerpt->items[effect.entry];
    if (*current == NONE ||
        (effect.kind != EFFECT_SEES && is_over_before(support, &support->lifetimes.items[*current], entry))) {
        bool initial = starts_with_item(&support->rechecker->rules, effect.value);
        ItemLifetime fresh = {.object = entry->id.object,
                              .last_effect = NONE,
                              .previous = *current,
                              .begin = initial ? 0 : entry->begin,
                              .end = initial ? TIME_NEVER : 0};
        *current = (Word)support->lifetimes.count;
        if (!ARRAY_PUSH(support->lifetimes, fresh))
            return false;
    }
    ItemLifetime *lifetime = &support->lifetimes.items[*current];
    lifetime->balance += (effect.kind == EFFECT_ADDS) - (effect.kind == EFFECT_REMOVES);
    lifetime->end = MAX(lifetime->end, entry->end);
    support->lifetime_of.items[index] = *current;
    if (effect.kind == EFFECT_SEES)
        return true; /* it needs the lifetime, which does not need it */
    support->earlier_effect.items[index] = lifetime->last_effect;
    lifetime->last_effect = index;
    return true;
}

bool find_lifetimes(Support *support) {
    size_t count = support->effects.list.count;
    Index items = {0};
    Words current = {0};
    support->lifetimes.count = 0;
    bool ok = words_fill(&current, count, NONE) && ARRAY_RESIZE(support->lifetime_of, count) &&
              ARRAY_RESIZE(support->earlier_effect, count);
    for (Word i = 0; ok && i < count; i++) {
        Effect effect = support->effects.list.items[i];
        uint64_t item = pair_key(support->excerpt->items[effect.entry].id.object, effect.value);
        ok = !names_item(effect) || join_lifetime(support, i, &current.items[index_add(&items, item)]);
    }
    ok = ok && !items.failed;
    index_free(&items);
    ARRAY_FREE(current);
    return ok;
}

/* Returns how many more items crashed removals could now take. A lifetime that removes more than it adds
 * keeps the one before, so that an item that comes out twice does not look like one that never went in. */
static int64_t keep_lifetime(Support *support, Word index) {
    int64_t left = 0;
    while (index != NONE && !support->lifetimes.items[index].kept) {
        ItemLifetime *lifetime = &support->lifetimes.items[index];
        lifetime->kept = true;
        left += MAX(lifetime->balance, 0);
        for (Word effect = lifetime->last_effect; effect != NONE;
             effect = support->earlier_effect.items[effect])
            support_keep(support, support->effects.list.items[effect].entry);
        index = lifetime->balance < 0 ? lifetime->previous : NONE;
    }
    return left;
}

/* Keeps every item that could have been there for an operation that counts them. */
static int64_t keep_present(Support *support, const ExcerptEntry *counter) {
    int64_t left = 0;
    for (Word i = 0; i < support->lifetimes.count; i++) {
        const ItemLifetime *lifetime = &support->lifetimes.items[i];
        bool later = has_one_group(&support->rechecker->rules) && counter->end < lifetime->begin;
        if (lifetime->object == counter->id.object && !later && !is_over_before(support, lifetime, counter))
            left += keep_lifetime(support, i);
    }
    return left;
}

static int64_t keep_pending(Support *support) {
    const Effects *effects = &support->effects;
    int64_t left = 0;
    for (uint32_t entry; support_next(support, &entry);)
        for (Word i = effects->starts.items[entry]; i < effects->starts.items[entry + 1]; i++) {
            if (names_item(effects->list.items[i]))
                left += keep_lifetime(support, support->lifetime_of.items[i]);
            else if (effects->list.items[i].kind == EFFECT_COUNTS)
                left += keep_present(support, &support->excerpt->items[entry]);
        }
    return left;
}

static void keep_crashed_removals(Support *support, int64_t items) {
    for (size_t i = 0; i < support->effects.list.count; i++) {
        Effect effect = support->effects.list.items[i];
        if (effect.kind != EFFECT_REMOVES_ANY || support->is_later_twin.items[effect.entry])
            continue;
        Word twin = effect.entry;
        for (int64_t kept = 0; kept < items && twin != NONE; kept++, twin = support->next_twin.items[twin])
            support_keep(support, twin);
    }
}

void support_by_items(Support *support) {
    const Rules *rules = &support->rechecker->rules;
    int64_t left = (int64_t)value_count(rules->values, initial_or_nil(rules));
    for (size_t i = 0; i < support->lifetimes.count; i++)
        support->lifetimes.items[i].kept = false;
    for (Word i = 0; left && i < support->effects.list.count; i++) {
        Effect effect = support->effects.list.items[i];
        if (names_item(effect) && effect.kind != EFFECT_SEES && starts_with_item(rules, effect.value))
            support_keep(support, effect.entry);
    }
    do {
        left += keep_pending(support);
        keep_crashed_removals(support, left);
    } while (support->pending.count && rechecker_can_go_on(support->rechecker));
}
