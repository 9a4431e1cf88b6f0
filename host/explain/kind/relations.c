#include "explain/kind/relations.h"

/* Each takes a pass over the whole task. */
enum { MOST_NEEDS = 256 };
/* Sources that are no entry. */
enum { SOURCE_UNKNOWN = -1, SOURCE_INITIAL = -2 };

typedef struct {
    const Effect *effect;
    uint32_t member;
    int64_t source; /* the only entry of the whole task that can have met it */
} TracedNeed;

typedef ARRAY(TracedNeed) TracedNeeds;

/* Of several writes of the value, the last counts if it follows all the others and precedes the need. */
static int64_t find_source(const Effects *whole, Effect need) {
    const ExcerptEntry *reader = entry_of(whole, need), *last = NULL;
    size_t count = need.value == initial_value(whole->rules, need.cell);
    Time others_end = 0;
    EffectRange all = all_effects(whole);
    for (const Effect *write = all.first; write < all.end; write++) {
        const ExcerptEntry *writer = entry_of(whole, *write);
        if (is_need(*write) || write->cell != need.cell || write->value != need.value || writer == reader ||
            writer == last || origin_of(writer, reader) != ORIGIN_EARLIER)
            continue;
        others_end = last ? MAX(others_end, last->end) : 0;
        last = writer;
        count++;
    }
    if (!last)
        return count ? SOURCE_INITIAL : SOURCE_UNKNOWN;
    bool is_certain =
        count == 1 || (has_one_group(whole->rules) && others_end < last->begin && precedes(last, reader));
    return is_certain ? last - whole->excerpt->items : SOURCE_UNKNOWN;
}

static bool trace_needs(const Classifier *classifier, TracedNeeds *needs) {
    const Effects *whole = classifier->evidence.whole;
    for (uint32_t member = 0; member < classifier->members.count; member++) {
        EffectRange range = effects_of(whole, classifier->members.items[member]);
        for (const Effect *need = range.first; need < range.end && needs->count < MOST_NEEDS; need++) {
            if (need->kind != EFFECT_NEEDS || is_crashed(entry_of(whole, *need)))
                continue;
            int64_t source = classifier->explainer->could_supply ? SOURCE_UNKNOWN : find_source(whole, *need);
            if (!ARRAY_PUSH(*needs, (TracedNeed){need, member, source}))
                return false;
        }
    }
    return true;
}

static const Effect *last_change(const Effects *whole, uint32_t entry, Value cell) {
    EffectRange range = effects_of(whole, entry);
    const Effect *last = NULL;
    for (const Effect *effect = range.first; effect < range.end; effect++)
        last = !is_need(*effect) && effect->cell == cell ? effect : last;
    return last;
}

/* Whether a member read the same version. A list that only grows has each value once. */
static bool also_read(const TracedNeeds *needs, size_t member, const TracedNeed *need, bool only_grows) {
    for (const TracedNeed *other = needs->items; other < needs->items + needs->count; other++)
        if (other->member == member && other->effect->cell == need->effect->cell &&
            other->effect->value == need->effect->value && other->source == need->source &&
            (only_grows || need->source != SOURCE_UNKNOWN))
            return true;
    return false;
}

static void relate(const Classifier *classifier, const TracedNeeds *needs, const TracedNeed *need,
                   size_t member, Relation *relation) {
    const Effects *whole = classifier->evidence.whole;
    uint32_t writer = classifier->members.items[member];
    const Effect *write = last_change(whole, writer, need->effect->cell);
    if (!write)
        return;
    bool only_grows = write->kind == EFFECT_APPENDS && classifier->explainer->has_transactions;
    if (could_supply(whole->rules, *write, *need->effect)) {
        if (only_grows || need->source == writer)
            relation->seen = need->effect;
        return;
    }
    bool read_it_too = also_read(needs, member, need, only_grows);
    if (read_it_too && last_change(whole, need->effect->entry, write->cell))
        relation->shared = need->effect;
    bool is_older = need->source == SOURCE_INITIAL ||
                    (need->source >= 0 && precedes(whole_entry(classifier, (uint32_t)need->source),
                                                   whole_entry(classifier, writer)));
    if (only_grows || read_it_too || is_older) {
        relation->missed = write;
        relation->missing = need->effect;
    }
}

static const Effect *find_conflict(const Effects *whole, uint32_t first, uint32_t second) {
    EffectRange range = effects_of(whole, first);
    for (const Effect *write = range.first; write < range.end && write < range.first + MOST_NEEDS; write++)
        if (!is_need(*write) && last_change(whole, second, write->cell))
            return write;
    return NULL;
}

/* A crashed operation may have had no effect, so its writes count as missed only if some member saw one. */
static void forget_unproved(const Classifier *classifier, Relations *relations, size_t writer) {
    bool took_effect = !is_crashed(whole_entry(classifier, classifier->members.items[writer]));
    for (size_t reader = 0; reader < relations->count; reader++)
        took_effect |= relation(relations, reader, writer)->seen != NULL;
    for (size_t reader = 0; !took_effect && reader < relations->count; reader++)
        relations->pairs[reader * relations->count + writer] = (Relation){0};
}

bool find_relations(const Classifier *classifier, Relations *relations) {
    const Word *members = classifier->members.items;
    size_t count = classifier->members.count;
    *relations = (Relations){calloc(count * count, sizeof(Relation)), count};
    TracedNeeds needs = {0};
    bool ok = relations->pairs && trace_needs(classifier, &needs);
    for (size_t writer = 0; ok && writer < count; writer++) {
        for (size_t i = 0; i < needs.count; i++) {
            size_t reader = needs.items[i].member;
            Relation *pair = &relations->pairs[reader * count + writer];
            if (reader == writer || whole_entry(classifier, members[writer])->has_failed ||
                whole_entry(classifier, members[reader])->id.object !=
                    whole_entry(classifier, members[writer])->id.object)
                continue;
            relate(classifier, &needs, &needs.items[i], writer, pair);
            if (pair->missed && !pair->conflict)
                pair->conflict = find_conflict(classifier->evidence.whole, members[reader], members[writer]);
        }
        forget_unproved(classifier, relations, writer);
    }
    ARRAY_FREE(needs);
    return rechecker_require(classifier->rechecker, ok);
}

void word_relation(Classifier *classifier, const char *pattern, const Effect *effect, size_t member) {
    const Values *values = classifier->rechecker->values;
    Text *text = &classifier->reason;
    for (; *pattern; pattern++) {
        if (*pattern == '@')
            phrase_mention(classifier->rechecker,
                           whole_entry(classifier, classifier->members.items[member])->id, text);
        else if (*pattern == '#')
            quote_value(values, effect->cell, text);
        else if (*pattern == '$')
            quote_effect(&classifier->rechecker->rules, *effect, text);
        else
            text_append(text, pattern, 1);
    }
}
