/* Kinds for a container. An item that came out must have gone in, and as often. If all did, then some item
 * stayed in too long: behind an empty result, or behind another item. */
#include "explain/kind/classifier.h"

static bool takes_or_sees(Effect effect) {
    return effect.kind == EFFECT_REMOVES || effect.kind == EFFECT_SEES;
}

static size_t count_initial(const Rules *rules, Value item) {
    Value initial = initial_or_nil(rules);
    size_t count = 0;
    for (size_t i = 0; i < value_count(rules->values, initial); i++)
        count += value_item(rules->values, initial, i) == item;
    return count;
}

/* Of the failing operation's item. It counts what had gone in and come out by that completion. */
static FailureKind kind_of_item(Classifier *classifier, Effect item) {
    const Effects *whole = classifier->evidence.whole;
    const ExcerptEntry *reader = failing_of(&classifier->evidence);
    size_t added = count_initial(whole->rules, item.value), removed = 0;
    uint32_t adder = NONE;
    Origin origin = added ? ORIGIN_EARLIER : ORIGIN_NONE;
    EffectRange all = all_effects(whole);
    for (const Effect *effect = all.first; effect < all.end; effect++) {
        const ExcerptEntry *entry = entry_of(whole, *effect);
        if (effect->value != item.value || entry->id.object != reader->id.object)
            continue;
        if (effect->kind == EFFECT_ADDS) {
            adder = origin_of(entry, reader) < origin ? effect->entry : adder;
            origin = MIN(origin, origin_of(entry, reader));
            added += origin_of(entry, reader) == ORIGIN_EARLIER;
        } else if (effect->kind == EFFECT_REMOVES) {
            removed += item.kind == EFFECT_SEES ? precedes(entry, reader)
                                                : entry->end <= reader->end || !has_one_group(whole->rules);
        }
    }
    if (origin != ORIGIN_EARLIER)
        return kind_of_source(classifier, item, origin, adder);
    if (item.kind == EFFECT_SEES)
        return removed >= added ? FAILURE_STALE_READ : FAILURE_NONE;
    return removed > added ? FAILURE_DUPLICATE : FAILURE_NONE;
}

static Emptiness emptiness(const Classifier *classifier, const ExcerptEntry *entry) {
    return classifier->explainer->emptiness(&classifier->rechecker->rules, &entry->operation);
}

/* The first operation after the failing one that shows again that an item is missing; or NULL. In a queue
 * that is so if it takes any item that went in later. */
static const ExcerptEntry *find_second_miss(const Classifier *classifier, const ExcerptEntry *adder) {
    const Effects *whole = classifier->evidence.whole;
    const Explainer *explainer = classifier->explainer;
    bool is_queue = explainer->is_first_in_first_out && explainer->is_first_in_first_out(whole->rules);
    Index older = {0}; /* items that may have gone in before it */
    const ExcerptEntry *miss = NULL;
    for (uint32_t i = 0; i < whole->excerpt->count && !miss; i++) {
        const ExcerptEntry *entry = whole_entry(classifier, i);
        if (entry->id.object != adder->id.object)
            continue;
        bool is_later = was_called_after(entry, failing_of(&classifier->evidence));
        bool misses = is_later && emptiness(classifier, entry);
        EffectRange range = effects_of(whole, i);
        for (const Effect *effect = range.first; is_queue && effect < range.end; effect++)
            if (effect->kind == EFFECT_ADDS && !was_called_after(entry, adder))
                index_add(&older, effect->value);
            else if (is_later && takes_or_sees(*effect))
                misses |= index_find(&older, effect->value) == INDEX_MISSING &&
                          !starts_with_item(whole->rules, effect->value);
        miss = misses ? entry : NULL;
    }
    rechecker_require(classifier->rechecker, !older.failed);
    index_free(&older);
    return miss;
}

/* Whether an item never comes out, and with the others before it that never do, is more than the removals can
 * have taken that had crashed by `miss`. */
static bool never_comes_out(const Classifier *classifier, const ExcerptEntry *adder, Value item,
                            const ExcerptEntry *miss) {
    const Effects *whole = classifier->evidence.whole;
    Index taken = {0};
    for (size_t i = 0; i < whole->list.count; i++) {
        Effect effect = whole->list.items[i];
        const ExcerptEntry *entry = entry_of(whole, effect);
        if (takes_or_sees(effect) && entry->id.object == adder->id.object &&
            (effect.value != item || !was_called_after(adder, entry)))
            index_add(&taken, effect.value);
    }
    size_t missing = 0, crashed = 0;
    for (size_t i = 0; i < whole->list.count; i++) {
        Effect effect = whole->list.items[i];
        const ExcerptEntry *entry = entry_of(whole, effect);
        if (entry->id.object != adder->id.object || entry->has_failed)
            continue;
        crashed += effect.kind == EFFECT_REMOVES_ANY && !was_called_after(entry, miss);
        missing += effect.kind == EFFECT_ADDS && !is_crashed(entry) &&
                   entry->operation.completion <= adder->operation.completion &&
                   (effect.value != item || entry == adder) &&
                   index_find(&taken, effect.value) == INDEX_MISSING;
    }
    bool never = index_find(&taken, item) == INDEX_MISSING && missing > crashed;
    rechecker_require(classifier->rechecker, !taken.failed);
    index_free(&taken);
    return never;
}

/* An item is lost if it never comes out, and either is missed twice or is missed by a drain. */
static bool is_lost(const Classifier *classifier, Effect addition) {
    const ExcerptEntry *adder = whole_entry(classifier, entry_in_whole(classifier, addition.entry));
    const ExcerptEntry *miss = failing_of(&classifier->evidence);
    if (!was_called_after(miss, adder))
        return false;
    if (emptiness(classifier, miss) != EMPTINESS_DRAINED)
        miss = find_second_miss(classifier, adder);
    return miss && never_comes_out(classifier, adder, addition.value, miss);
}

/* Whether an item that the failing operation found had gone in before an entry. */
static bool misses_failing_item(const Evidence *evidence, const ExcerptEntry *entry) {
    const Effects *effects = evidence->counterexample;
    EffectRange own = effects_of(effects, evidence->failing), all = all_effects(effects);
    for (const Effect *addition = all.first; addition < all.end; addition++)
        for (const Effect *item = own.first; addition->kind == EFFECT_ADDS && item < own.end; item++)
            if (item->value == addition->value && precedes(entry_of(effects, *addition), entry))
                return true;
    return false;
}

/* An operation that found the container empty may be in the counterexample for another reason: for the order
 * of the items that it took first, or to show what a crashed removal took. */
static bool rests_on_emptiness(const Classifier *classifier) {
    const Evidence *evidence = &classifier->evidence;
    const Effects *effects = evidence->counterexample;
    size_t additions = 0;
    for (size_t i = 0; i < effects->list.count; i++)
        additions += effects->list.items[i].kind == EFFECT_ADDS;
    for (size_t i = effects->excerpt->count, tried = 0; i-- > 0 && tried < MOST_MEMBERS;) {
        const ExcerptEntry *entry = &effects->excerpt->items[i];
        if (is_crashed(entry) ||
            !emptiness(classifier, whole_entry(classifier, entry_in_whole(classifier, (uint32_t)i))))
            continue;
        size_t taken = effects->starts.items[i + 1] - effects->starts.items[i];
        if (i == evidence->failing ? !taken || taken < additions : misses_failing_item(evidence, entry))
            return true;
        tried++;
    }
    return false;
}

FailureKind kind_for_items(Classifier *classifier) {
    const Effects *effects = classifier->evidence.counterexample;
    EffectRange own = effects_of(effects, classifier->evidence.failing);
    for (const Effect *item = own.first;
         item < own.end && has_time_for(classifier, (size_t)(item - own.first)); item++) {
        FailureKind kind = takes_or_sees(*item) ? kind_of_item(classifier, *item) : FAILURE_NONE;
        if (kind)
            return kind;
    }
    if (own.first != own.end && own.first->kind == EFFECT_COUNTS)
        return FAILURE_WRONG_SIZE;
    bool has_size = false;
    size_t tried = 0;
    for (size_t i = effects->list.count; i-- > 0;) {
        const Effect *effect = &effects->list.items[i];
        if (effect->kind == EFFECT_ADDS && has_time_for(classifier, tried++) && is_lost(classifier, *effect))
            return FAILURE_LOST_WRITE;
        has_size |= effect->kind == EFFECT_COUNTS && !is_crashed(entry_of(effects, *effect));
    }
    return rests_on_emptiness(classifier) ? FAILURE_FALSE_EMPTY
           : has_size                     ? FAILURE_WRONG_SIZE
                                          : FAILURE_REORDERED;
}
