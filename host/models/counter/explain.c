/* Every addition matters to every later read, so effects would say nothing. Sums do. */
#include "models/counter/counter.h"
#include "models/explainer.h"

#include <inttypes.h>

/* A read must lie between two sums: both have the additions that precede it, and of those that overlap it one
 * has the negative and the other the positive. This adds those to `least` and `most`. False on overflow. */
static bool add_bounds(const Effects *effects, const ExcerptEntry *read, int64_t *least, int64_t *most) {
    const Rules *rules = effects->rules;
    for (size_t i = 0; i < effects->excerpt->count; i++) {
        const ExcerptEntry *entry = &effects->excerpt->items[i];
        if (precedes(read, entry) && has_one_group(rules))
            break;
        if (changes_nothing(rules, &entry->operation) || entry->id.object != read->id.object ||
            precedes(read, entry))
            continue;
        int64_t amount = value_as_integer(rules->values, value_used(&entry->operation));
        if (__builtin_add_overflow(*least, precedes(entry, read) ? amount : MIN(amount, 0), least) ||
            __builtin_add_overflow(*most, precedes(entry, read) ? amount : MAX(amount, 0), most))
            return false;
    }
    return true;
}

static void find_reasons(const Effects *effects, uint32_t failing, ReasonSink *sink) {
    const Rules *rules = effects->rules;
    const ExcerptEntry *read = &effects->excerpt->items[failing];
    int64_t least = rules->initial == VALUE_ABSENT ? 0 : value_as_integer(rules->values, rules->initial),
            most = least;
    if (!changes_nothing(rules, &read->operation) || !add_bounds(effects, read, &least, &most))
        return;
    int64_t result = value_as_integer(rules->values, read->operation.output);
    if (least <= result && result <= most)
        return;
    const char *bound = result < least ? "at least " : "at most ";
    char reason[sizeof "the additions so far come to at least -9223372036854775808"];
    snprintf(reason, sizeof reason, "the additions so far come to %s%" PRId64, least == most ? "" : bound,
             result < least ? least : most);
    sink->add(sink, reason, (Effect){0}, NULL);
}

/* Each of the first reads confines the start to a range. The guesses go inwards from the ends of what is
 * left. */
static void guess_initial(const Effects *effects, Guesses *guesses) {
    enum { MOST_READS = 64 };
    int64_t low = INT64_MIN, high = INT64_MAX;
    size_t reads = 0;
    for (size_t i = 0; i < effects->excerpt->count && reads < MOST_READS; i++) {
        const ExcerptEntry *read = &effects->excerpt->items[i];
        if (!changes_nothing(effects->rules, &read->operation) ||
            value_kind(guesses->values, read->operation.output) != KIND_INTEGER)
            continue;
        int64_t result = value_as_integer(guesses->values, read->operation.output), least = 0, most = 0, from,
                to;
        if (!add_bounds(effects, read, &least, &most) || __builtin_sub_overflow(result, most, &from) ||
            __builtin_sub_overflow(result, least, &to))
            return;
        low = MAX(low, from);
        high = MIN(high, to);
        reads++;
    }
    for (int i = 0; reads && low <= high && i < MOST_INITIAL_GUESSES; i++) {
        guesses_add(guesses, value_integer(guesses->values, i % 2 ? low : high));
        if (low == high)
            return;
        low += i % 2;
        high -= 1 - i % 2;
    }
}

/* Additions commute, so those that precede every read that stays can be one. The earlier reads go. */
static bool merge_before(Rewriter *rewriter, Excerpt *excerpt, Time cut) {
    size_t last = NONE, kept = 0;
    int64_t sum = 0;
    for (size_t i = 0; i < excerpt->count; i++) {
        const ExcerptEntry *entry = &excerpt->items[i];
        if (entry->end >= cut || changes_nothing(rewriter->rules, &entry->operation))
            continue;
        if (__builtin_add_overflow(sum, value_as_integer(rewriter->values, entry->operation.output), &sum))
            return false;
        last = i;
    }
    Value total = value_integer(rewriter->values, sum);
    rewriter->no_memory |= total == VALUE_ABSENT;
    for (size_t i = 0; i < excerpt->count; i++) {
        ExcerptEntry entry = excerpt->items[i];
        if (i == last)
            rewrite_value(&entry, total, CHANGE_ABRIDGED);
        if (i == last ||
            (changes_nothing(rewriter->rules, &entry.operation) ? entry.begin : entry.end) >= cut)
            excerpt->items[kept++] = entry;
    }
    excerpt->count = kept;
    return true;
}

const Explainer counter_explainer = {
    .state = STATE_IS_OPAQUE,
    .find_reasons = find_reasons,
    .find_kind = counter_find_kind,
    .guess_initial = guess_initial,
    .merge_before = merge_before,
};
