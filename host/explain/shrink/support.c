#include "explain/shrink/support.h"

/* About how much a Support takes, beside its effects and its writes. */
enum { BYTES_PER_ENTRY = 32, BYTES_PER_ITEM = 48 };

/* Under sequential consistency, equal operations follow different ones, so none can serve for another. And
 * one need can take any number of equal appends. */
static bool can_be_twin(const Support *support, uint32_t entry) {
    const Effects *effects = &support->effects;
    if (!is_crashed(&support->excerpt->items[entry]) || !has_one_group(effects->rules))
        return false;
    for (Word i = effects->starts.items[entry]; i < effects->starts.items[entry + 1]; i++)
        if (effects->list.items[i].kind == EFFECT_APPENDS)
            return false;
    return true;
}

static bool find_twins(Support *support) {
    const Excerpt *excerpt = support->excerpt;
    Index actions = {0}, classes = {0};
    Words latest = {0};
    bool ok = words_fill(&support->next_twin, excerpt->count, NONE) &&
              words_fill(&latest, excerpt->count, NONE) &&
              ARRAY_RESIZE(support->is_later_twin, excerpt->count);
    for (uint32_t i = 0; ok && i < excerpt->count; i++) {
        const ExcerptEntry *entry = &excerpt->items[i];
        support->is_later_twin.items[i] = false;
        if (!can_be_twin(support, i))
            continue;
        uint32_t action = index_add(&actions, pair_key(entry->operation.f, entry->operation.input));
        Word *twin = &latest.items[index_add(&classes, pair_key(entry->id.object, action))];
        if (*twin != NONE) {
            support->next_twin.items[*twin] = i;
            support->is_later_twin.items[i] = true;
        }
        *twin = i;
    }
    ok = ok && !actions.failed && !classes.failed;
    index_free(&actions);
    index_free(&classes);
    ARRAY_FREE(latest);
    return ok;
}

bool support_prepare(Rechecker *rechecker, const Excerpt *excerpt, Support *support) {
    support->rechecker = rechecker;
    support->excerpt = excerpt;
    support->state = explainer_of(&rechecker->rules)->state;
    size_t count = excerpt->count;
    bool ok = rechecker_afford(rechecker, count > support->marks.capacity ? count * BYTES_PER_ENTRY : 0) &&
              find_effects(rechecker, excerpt, &support->effects) && find_twins(support) &&
              ARRAY_RESIZE(support->marks, count) && ARRAY_RESERVE(support->pending, count);
    if (ok && support->state == STATE_IS_CELLS)
        ok = ARRAY_RESIZE(support->spare_twin, count) && ARRAY_RESIZE(support->visits, count) &&
             ARRAY_RESERVE(support->chain, count) &&
             write_index_fill(rechecker, &support->effects, support->is_later_twin.items, &support->writes);
    else if (ok && support->state == STATE_IS_ITEMS)
        ok = rechecker_afford(rechecker, support->effects.list.count * BYTES_PER_ITEM) &&
             find_lifetimes(support);
    return rechecker_require(rechecker, ok);
}

void support_free(Support *support) {
    effects_free(&support->effects);
    write_index_free(&support->writes);
    ARRAY_FREE(support->next_twin);
    ARRAY_FREE(support->is_later_twin);
    ARRAY_FREE(support->spare_twin);
    ARRAY_FREE(support->visits);
    ARRAY_FREE(support->chain);
    ARRAY_FREE(support->lifetimes);
    ARRAY_FREE(support->lifetime_of);
    ARRAY_FREE(support->earlier_effect);
    ARRAY_FREE(support->marks);
    ARRAY_FREE(support->pending);
}

bool support_next(Support *support, uint32_t *entry) {
    if (!support->pending.count)
        return false;
    *entry = support->pending.items[--support->pending.count];
    return rechecker_can_go_on(support->rechecker);
}

/* With no effects to go by, any change to an object may be observed by whatever does not precede it. */
static void support_by_order(Support *support) {
    const Rules *rules = &support->rechecker->rules;
    const Excerpt *excerpt = support->excerpt;
    Words reach = {0}; /* by object: the last end of a completed entry that is kept */
    if (!rechecker_require(support->rechecker, words_fill(&reach, support->rechecker->object_count, 0)))
        return;
    for (uint32_t next = 0, kept; rechecker_can_go_on(support->rechecker) && support->pending.count;) {
        while (support_next(support, &kept)) {
            const ExcerptEntry *entry = &excerpt->items[kept];
            Time *until = &reach.items[entry->id.object];
            if (!is_crashed(entry))
                *until = has_one_group(rules) ? MAX(*until, entry->end) : TIME_NEVER;
        }
        for (; next < excerpt->count; next++) {
            const ExcerptEntry *entry = &excerpt->items[next];
            bool in_reach = entry->begin < reach.items[entry->id.object];
            if (in_reach && !entry->only_reads && !changes_nothing(rules, &entry->operation))
                support_keep(support, next);
            else if (!in_reach && splits_by_object(rules->condition))
                break;
        }
    }
    ARRAY_FREE(reach);
}

bool support_surely_keeps(const Support *support, size_t from, size_t to) {
    if (support->state != STATE_IS_OPAQUE)
        return false;
    const ExcerptEntry *entries = support->excerpt->items;
    size_t last = support->excerpt->count;
    while (last > to && (is_crashed(&entries[last - 1]) || !entries[last - 1].wanted))
        last--;
    bool keeps = last > to;
    for (size_t i = from; keeps && i < to; i++)
        keeps = entries[i].id.object == entries[last - 1].id.object && !entries[i].only_reads &&
                !changes_nothing(&support->rechecker->rules, &entries[i].operation);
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
    if (support->state == STATE_IS_CELLS)
        support_by_cells(support);
    else if (support->state == STATE_IS_ITEMS)
        support_by_items(support);
    else
        support_by_order(support);
    size_t kept = 0;
    for (size_t i = 0; i < excerpt->count; i++)
        kept += support->marks.items[i] & MARK_KEPT;
    if (!excerpt_reserve(support->rechecker, result, kept))
        return false;
    for (size_t i = 0; i < excerpt->count; i++) {
        uint8_t marks = support->marks.items[i];
        if (!(marks & MARK_KEPT))
            continue;
        ExcerptEntry entry = excerpt->items[i];
        entry.wanted &= i < from || i >= to;
        entry.misses_older_write |= (marks & MARK_MISSES_OLDER_WRITE) != 0;
        entry.is_evidence = marks & MARK_EVIDENCE;
        result->items[result->count++] = entry;
    }
    return rechecker_can_go_on(support->rechecker);
}
