/* Reasons that depend on the sub-queues or on how many items there are: a dequeue out of order, a bulk
 * dequeue that stops short, and a size. They go by real time alone. */
#include "models/concurrent_queue/concurrent_queue.h"
#include "models/explainer.h"

#include <inttypes.h>

enum { MOST_CITED = 3, LONGEST_PATTERN = 160 };

static bool may_take_any(const Effects *effects) {
    for (size_t i = 0; i < effects->list.count; i++)
        if (effects->list.items[i].kind == EFFECT_REMOVES_ANY)
            return true;
    return false;
}

static Value producer_of(const ExcerptEntry *entry) {
    return entry->operation.producer == VALUE_ABSENT ? entry->operation.process : entry->operation.producer;
}

/* The time until which an item is certainly still there: the first call that took one like it. */
static Time stays_until(const Effects *effects, Effect item) {
    for (size_t i = 0; i < effects->list.count; i++)
        if (effects->list.items[i].kind == EFFECT_REMOVES && effects->list.items[i].value == item.value)
            return entry_of(effects, effects->list.items[i])->begin;
    return TIME_NEVER;
}

/* Of a producer's items that are in by a time, the one that stays longest. NULL if none stays past that. */
static const Effect *longest_staying(const Effects *effects, Value producer, Time time,
                                     const ReasonSink *sink) {
    const Effect *best = NULL;
    Time best_until = time;
    for (size_t i = 0; i < effects->list.count && sink->has_time(sink); i++) {
        const Effect *item = &effects->list.items[i];
        const ExcerptEntry *entry = entry_of(effects, *item);
        if (item->kind != EFFECT_ADDS || entry->end > time || producer_of(entry) != producer)
            continue;
        Time until = stays_until(effects, *item);
        if (until > best_until) {
            best = item;
            best_until = until;
        }
    }
    return best;
}

/* Looks for one producer's items whose stays overlap, and together last as long as the dequeue. */
static bool reason_about_producer(const Effects *effects, const ExcerptEntry *dequeue, Value producer,
                                  ReasonSink *sink) {
    static const char *const endings[MOST_CITED] = {
        "$, from @, was still there", "the items of @ and @ kept the queue from being empty",
        "the items of @, @ and @ kept the queue from being empty"};
    const Values *values = effects->rules->values;
    const Effect *item = NULL;
    uint32_t cited[MOST_CITED], count = 0;
    for (Time time = dequeue->begin; time < dequeue->end; time = stays_until(effects, *item)) {
        if (count == MOST_CITED || !(item = longest_staying(effects, producer, time, sink)))
            return false;
        cited[count++] = item->entry;
    }
    if (!item)
        return false;
    char pattern[LONGEST_PATTERN];
    snprintf(pattern, sizeof pattern, "that is too few: it asked for %" PRId64 ", and %s",
             value_as_integer(values, dequeue->operation.input), endings[count - 1]);
    sink->add(sink, pattern, *item, cited);
    return true;
}

static void reason_about_short_dequeue(const Effects *effects, const ExcerptEntry *dequeue,
                                       ReasonSink *sink) {
    for (size_t i = 0; i < effects->list.count && sink->has_time(sink); i++)
        if (effects->list.items[i].kind == EFFECT_ADDS &&
            reason_about_producer(effects, dequeue, producer_of(entry_of(effects, effects->list.items[i])),
                                  sink))
            return;
}

/* An item of the same producer that went in earlier, and that nothing can have taken by then. */
static bool reason_about_order(const Effects *effects, Effect taken, ReasonSink *sink) {
    const Effect *first = effects->list.items, *end = first + effects->list.count, *own = NULL;
    size_t copies = 0;
    for (const Effect *item = first; item < end; item++)
        if (item->kind == EFFECT_ADDS && item->value == taken.value) {
            own = item;
            copies++;
        }
    for (const Effect *item = first; copies == 1 && item < own && sink->has_time(sink); item++)
        if (item->kind == EFFECT_ADDS &&
            producer_of(entry_of(effects, *item)) == producer_of(entry_of(effects, *own)) &&
            (item->entry == own->entry || precedes(entry_of(effects, *item), entry_of(effects, *own))) &&
            stays_until(effects, *item) > entry_of(effects, taken)->end) {
            sink->add(sink, "$, from @, had to come out first", *item, &item->entry);
            return true;
        }
    return false;
}

/* The last operation before a size that found the queue empty, if nothing can have gone in since. */
static uint32_t find_last_empty(const Effects *effects, const ExcerptEntry *size) {
    const Excerpt *excerpt = effects->excerpt;
    Time last_addition = 0;
    for (size_t i = 0; i < effects->list.count; i++)
        if (effects->list.items[i].kind == EFFECT_ADDS &&
            !precedes(size, entry_of(effects, effects->list.items[i])))
            last_addition = MAX(last_addition, entry_of(effects, effects->list.items[i])->end);
    for (uint32_t i = (uint32_t)excerpt->count; i-- > 0 && excerpt->items[i].begin >= last_addition;)
        if (precedes(&excerpt->items[i], size) &&
            queue_emptiness(effects->rules, &excerpt->items[i].operation))
            return i;
    return NONE;
}

static void reason_about_size(const Effects *effects, const ExcerptEntry *size, ReasonSink *sink) {
    int64_t result = value_as_integer(effects->rules->values, size->operation.output), least = 0, most = 0;
    for (size_t i = 0; i < effects->list.count; i++) {
        Effect effect = effects->list.items[i];
        bool is_done = precedes(entry_of(effects, effect), size),
             has_begun = !precedes(size, entry_of(effects, effect));
        least += (effect.kind == EFFECT_ADDS && is_done) - (effect.kind == EFFECT_REMOVES && has_begun);
        most += (effect.kind == EFFECT_ADDS && has_begun) - (effect.kind == EFFECT_REMOVES && is_done);
    }
    uint32_t empty = result > 0 ? find_last_empty(effects, size) : NONE;
    char pattern[LONGEST_PATTERN];
    snprintf(pattern, sizeof pattern, "the queue held at %s %" PRId64, result > most ? "most" : "least",
             result > most ? most : least);
    if (empty != NONE)
        sink->add(sink, "@ had found the queue empty, and nothing had gone in since", (Effect){0}, &empty);
    else if (result > most || (result < least && !may_take_any(effects)))
        sink->add(sink, pattern, (Effect){0}, NULL);
}

void queue_find_more_reasons(const Effects *effects, uint32_t failing, ReasonSink *sink) {
    const Rules *rules = effects->rules;
    const ExcerptEntry *entry = &effects->excerpt->items[failing];
    uint32_t function = rules_function(rules, entry->operation.f);
    if (!keeps_real_time(rules->condition))
        return;
    if (function == QUEUE_F_SIZE) {
        reason_about_size(effects, entry, sink);
        return;
    }
    if (may_take_any(effects))
        return;
    for (Word i = effects->starts.items[failing];
         i < effects->starts.items[failing + 1] && sink->has_time(sink); i++)
        if (effects->list.items[i].kind == EFFECT_REMOVES &&
            reason_about_order(effects, effects->list.items[i], sink))
            return;
    if (function == QUEUE_F_DEQUEUE_BULK && queue_emptiness(rules, &entry->operation))
        reason_about_short_dequeue(effects, entry, sink);
}
