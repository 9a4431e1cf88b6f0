/* Where values are few and operations often fail, some failed one would account for nearly any wrong result.
 *
 * Suppose that the failure has another cause. The number of failed operations of this function that would be
 * as near to it, and would suit it as well, is then expected to be
 *
 *     their share of all operations  *  the distance, in operations  *  the share of operations that suit it.
 *
 * An operation suits it if it writes what is needed. If the failed one does not, as a dequeue does not, those
 * that have its function and argument count. So with distinct values the product is 0. */
#include "explain/chance.h"

#include "models/explainer.h"

#define SIGNIFICANCE 0.05

static bool gives(const Effects *whole, Effect effect, Effect need) {
    if (need.kind == EFFECT_NEEDS)
        return !is_need(effect) && effect.cell == need.cell && could_supply(whole->rules, effect, need);
    return effect.kind == EFFECT_ADDS && (need.kind == EFFECT_REMOVES || need.kind == EFFECT_SEES) &&
           effect.value == need.value;
}

static bool is_needed(const Effects *whole, Effect effect, uint32_t failing) {
    for (Word i = whole->starts.items[failing]; i < whole->starts.items[failing + 1]; i++)
        if (gives(whole, effect, whole->list.items[i]))
            return true;
    return false;
}

static size_t count_equal_effects(const Effects *whole, Effect effect) {
    size_t count = 0;
    for (size_t i = 0; i < whole->list.count; i++) {
        Effect other = whole->list.items[i];
        count += other.entry != effect.entry && other.kind == effect.kind && other.cell == effect.cell &&
                 other.value == effect.value;
    }
    return count;
}

/* How many other operations would suit the failure as the failed one does. */
static size_t count_suitable(const Effects *whole, uint32_t failed, uint32_t failing) {
    size_t fewest = SIZE_MAX;
    for (Word i = whole->starts.items[failed]; fewest && i < whole->starts.items[failed + 1]; i++)
        if (is_needed(whole, whole->list.items[i], failing)) {
            size_t count = count_equal_effects(whole, whole->list.items[i]);
            fewest = MIN(fewest, count);
        }
    if (fewest != SIZE_MAX)
        return fewest;
    const ExcerptEntry *entries = whole->excerpt->items;
    size_t twins = 0;
    for (uint32_t i = 0; i < whole->excerpt->count; i++)
        twins += i != failed && i != failing && entries[i].operation.f == entries[failed].operation.f &&
                 entries[i].operation.input == entries[failed].operation.input;
    return twins;
}

bool is_beyond_chance(const Effects *whole, uint32_t failed, uint32_t failing) {
    const ExcerptEntry *entries = whole->excerpt->items;
    size_t count = whole->excerpt->count, failures = 0, changes = 0, distance = 0;
    for (uint32_t i = 0; i < count; i++) {
        failures += entries[i].has_failed && entries[i].operation.f == entries[failed].operation.f;
        changes += !changes_nothing(whole->rules, &entries[i].operation);
        distance +=
            i >= MIN(failed, failing) && entries[i].operation.call < entries[failing].operation.completion;
    }
    double expected = (double)failures / (double)count * (double)distance *
                      (double)count_suitable(whole, failed, failing) / (double)changes;
    return expected < SIGNIFICANCE;
}
