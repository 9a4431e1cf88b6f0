/* The kind of a failure in which a read is wrong. It goes by what the read has too much or too little, so it
 * is surest where amounts differ. */
#include "models/counter/counter.h"
#include "models/explainer.h"

/* How far a read is above the additions that it could have seen: from `least` to `most`. Sums of 64 bits
 * could overflow, and a kind can bear rounding. */
typedef struct {
    double least, most;
} Excess;

static double amount_of(const Rules *rules, const ExcerptEntry *entry) {
    Value amount = value_used(&entry->operation);
    return value_kind(rules->values, amount) == KIND_INTEGER ? (double)value_as_integer(rules->values, amount)
                                                             : 0;
}

static bool is_addition(const Rules *rules, const ExcerptEntry *entry) {
    return !changes_nothing(rules, &entry->operation);
}

static Excess find_excess(const Effects *whole, const ExcerptEntry *read) {
    const Rules *rules = whole->rules;
    double start =
        rules->initial == VALUE_ABSENT ? 0 : (double)value_as_integer(rules->values, rules->initial);
    Excess excess = {amount_of(rules, read) - start, amount_of(rules, read) - start};
    for (const ExcerptEntry *entry = whole->excerpt->items;
         entry < whole->excerpt->items + whole->excerpt->count; entry++) {
        if (!is_addition(rules, entry) || origin_of(entry, read) != ORIGIN_EARLIER)
            continue;
        double amount = amount_of(rules, entry);
        excess.least -= precedes(entry, read) ? amount : MAX(amount, 0);
        excess.most -= precedes(entry, read) ? amount : MIN(amount, 0);
    }
    return excess;
}

static bool covers(Excess excess, double amount) { return excess.least <= amount && amount <= excess.most; }

/* What a read has too much, or too little, stays wrong if the object itself is. Returns the same for the last
 * read that follows it, or for none an excess of 0. */
static Excess final_excess(const Evidence *evidence) {
    const Excerpt *whole = evidence->whole->excerpt;
    const ExcerptEntry *read = failing_of(evidence);
    for (const ExcerptEntry *last = whole->items + whole->count; --last > read;)
        if (!is_addition(evidence->whole->rules, last) && last->id.object == read->id.object &&
            was_called_after(last, read))
            return find_excess(evidence->whole, last);
    return (Excess){0, 0};
}

FailureKind counter_find_kind(const Evidence *evidence) {
    const Effects *whole = evidence->whole;
    const ExcerptEntry *read = failing_of(evidence);
    Excess excess = find_excess(whole, read);
    bool is_alone = covers(final_excess(evidence), 0), lacks_one = false, has_one_twice = false,
         can_fall = false;
    Origin origin = ORIGIN_NONE;
    for (const ExcerptEntry *entry = whole->excerpt->items;
         entry < whole->excerpt->items + whole->excerpt->count; entry++) {
        double amount = is_addition(whole->rules, entry) ? amount_of(whole->rules, entry) : 0;
        bool is_earlier = origin_of(entry, read) == ORIGIN_EARLIER;
        can_fall |= is_earlier && amount < 0;
        lacks_one |= is_earlier && covers(excess, -amount);
        has_one_twice |= is_earlier && covers(excess, amount);
        if (!is_earlier && covers(excess, amount))
            origin = MIN(origin, origin_of(entry, read));
    }
    if (covers(excess, 0))
        return FAILURE_STALE_READ; /* only another read rules it out */
    if (can_fall ? lacks_one : excess.most < 0)
        return is_alone ? FAILURE_STALE_READ : FAILURE_LOST_WRITE;
    if (origin == ORIGIN_FAILED || (origin == ORIGIN_LATER && is_alone))
        return kind_of_origin(origin);
    return has_one_twice && !is_alone ? FAILURE_DUPLICATE : FAILURE_NEVER_WRITTEN;
}
