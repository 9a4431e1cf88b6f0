#include "explain/reasons.h"

#include "explain/writes.h"

enum { MOST_REASONS = 4 }; /* of each kind */

typedef struct {
    ReasonSink
        sink; /* takes decisive reasons from the model. It is first, so that its address is the finder's */
    Rechecker *rechecker;
    const Explainer *explainer;
    uint32_t failing;
    Effects effects;
    WriteIndex writes;
    Effect need; /* whose sources are being gone through */
    Reasons *reasons;
    size_t decisive_count, candidate_count;
} ReasonFinder;

/* See ReasonSink for the pattern. */
static void add_reason(ReasonFinder *finder, bool decisive, const char *pattern, Effect effect,
                       const uint32_t *entries) {
    StringList *list = decisive ? &finder->reasons->decisive : &finder->reasons->candidates;
    size_t *count = decisive ? &finder->decisive_count : &finder->candidate_count;
    if (++*count > MOST_REASONS)
        return;
    for (; *pattern; pattern++) {
        if (*pattern == '@') {
            assert(*entries < finder->effects.excerpt->count);
            phrase_mention(finder->rechecker, finder->effects.excerpt->items[*entries++].id, list);
        } else if (*pattern != '$') {
            text_append(list, pattern, 1);
        } else {
            quote_effect(&finder->rechecker->rules, effect, list);
        }
    }
    strings_end(list);
}

static bool add_decisive(ReasonSink *sink, const char *pattern, Effect effect, const uint32_t *entries) {
    ReasonFinder *finder = (ReasonFinder *)sink;
    add_reason(finder, true, pattern, effect, entries);
    return finder->decisive_count < MOST_REASONS;
}

static bool has_time(const ReasonSink *sink) {
    return rechecker_can_go_on(((const ReasonFinder *)sink)->rechecker);
}

/* ---- Cells: where could each value that it needs have come from? ---- */

static const char overwritten[] = "$, from @, had been overwritten by @";

/* Finds the other entries whose results have to be explained, and returns their number. It returns 0 if there
 * are more than two, or if the source is one. */
static size_t find_other_observers(const ReasonFinder *finder, uint32_t source, uint32_t observers[2]) {
    size_t count = 0;
    for (size_t i = 0; i < finder->effects.list.count; i++) {
        Effect effect = finder->effects.list.items[i];
        if (!is_need(effect) || is_crashed(entry_of(&finder->effects, effect)) ||
            effect.entry == finder->failing || (count && effect.entry == observers[count - 1]))
            continue;
        if (count == 2 || effect.entry == source)
            return 0;
        observers[count++] = effect.entry;
    }
    return count;
}

/* The excerpt is invalid although order alone allows this source, so other results must stand in the way. */
static void reject_source(void *context, uint32_t source) {
    static const char *const endings[] = {"the rest", "@", "@ and @"};
    ReasonFinder *finder = context;
    if (source == finder->failing || finder->candidate_count >= MOST_REASONS)
        return;
    uint32_t entries[3] = {source};
    char pattern[96];
    snprintf(pattern, sizeof pattern, "@ could account for %s, but not in any order that also explains %s",
             finder->explainer->has_many_cells ? "$" : "it",
             endings[find_other_observers(finder, source, entries + 1)]);
    add_reason(finder, false, pattern, finder->need, entries);
}

static void explain_unmet_need(ReasonFinder *finder, UnmetNeed unmet) {
    bool is_initial = unmet.need.value == initial_value(&finder->rechecker->rules, unmet.need.cell);
    if (is_initial && unmet.overwriter == NONE)
        return; /* the initial state meets it */
    if (finder->explainer->word_unmet_need)
        finder->explainer->word_unmet_need(unmet, &finder->sink);
    else if (unmet.stale != NONE)
        add_reason(finder, true, overwritten, unmet.need, (uint32_t[]){unmet.stale, unmet.overwriter});
    else if (is_initial)
        add_reason(finder, true, "the initial $ had been overwritten by @", unmet.need, &unmet.overwriter);
    else
        add_reason(finder, true, "nothing had written $", unmet.need, NULL);
}

static void reason_about_cells(ReasonFinder *finder) {
    const Effects *effects = &finder->effects;
    if (!write_index_fill(finder->rechecker, effects, NULL, &finder->writes))
        return;
    for (Word i = effects->starts.items[finder->failing]; i < effects->starts.items[finder->failing + 1];
         i++) {
        Effect need = finder->need = effects->list.items[i];
        if (need.kind != EFFECT_NEEDS)
            continue;
        SourceQuery query = {.observer = need.entry,
                             .overwriter = find_overwriter(&finder->writes, need),
                             .visit = reject_source,
                             .context = finder};
        find_sources(&finder->writes, need, &query);
        if (!rechecker_can_go_on(finder->rechecker))
            return;
        if (!query.sources)
            explain_unmet_need(finder, (UnmetNeed){need, query.overwriter, query.stale});
        else if (query.stale != NONE && query.overwriter != need.entry && !finder->explainer->word_unmet_need)
            add_reason(finder, false, overwritten, need, (uint32_t[]){query.stale, query.overwriter});
    }
}

/* ---- Items: did one come out too often, or stay in too long? ---- */

static const ExcerptEntry *failing_entry(const ReasonFinder *finder) {
    return &finder->effects.excerpt->items[finder->failing];
}

static bool is_on_failing_object(const ReasonFinder *finder, Effect effect) {
    return entry_of(&finder->effects, effect)->id.object == failing_entry(finder)->id.object;
}

/* Counts the effects of one kind on an item, or on any if that is VALUE_ABSENT. Sets `*last` to the last
 * entry that has one, other than the failing entry. */
static size_t count_effects(const ReasonFinder *finder, EffectKind kind, Value item, uint32_t *last) {
    size_t count = 0;
    for (size_t i = 0; i < finder->effects.list.count; i++) {
        Effect effect = finder->effects.list.items[i];
        if (effect.kind != kind || (item != VALUE_ABSENT && effect.value != item) ||
            !is_on_failing_object(finder, effect))
            continue;
        count++;
        if (effect.entry != finder->failing)
            *last = effect.entry;
    }
    return count;
}

static void reason_about_removal(ReasonFinder *finder, Effect removal) {
    uint32_t adder = NONE, remover = NONE;
    size_t added = count_effects(finder, EFFECT_ADDS, removal.value, &adder);
    size_t removed = count_effects(finder, EFFECT_REMOVES, removal.value, &remover);
    if (removed <= added || starts_with_item(&finder->rechecker->rules, removal.value))
        return;
    if (!added)
        add_reason(finder, true, "nothing had put $ in", removal, NULL);
    else if (remover != NONE)
        add_reason(finder, true, "$, from @, was also taken by @", removal, (uint32_t[]){adder, remover});
}

static void reason_about_sighting(ReasonFinder *finder, Effect sighting) {
    uint32_t adder = NONE, remover = NONE;
    size_t added = count_effects(finder, EFFECT_ADDS, sighting.value, &adder);
    size_t removed = count_effects(finder, EFFECT_REMOVES, sighting.value, &remover);
    if (starts_with_item(&finder->rechecker->rules, sighting.value))
        return;
    if (!added)
        add_reason(finder, true, "nothing had put $ in", sighting, NULL);
    else if (added == 1 && removed == 1 &&
             precedes(&finder->effects.excerpt->items[remover], failing_entry(finder)))
        add_reason(finder, true, "$, from @, had been taken by @", sighting, (uint32_t[]){adder, remover});
}

/* An item that went in earlier and never came out is decisive if the failing operation found nothing, or if
 * it is the only item besides the one that was taken. */
static void reason_about_leftovers(ReasonFinder *finder) {
    const Effects *effects = &finder->effects;
    Word first = effects->starts.items[finder->failing], end = effects->starts.items[finder->failing + 1];
    bool found_nothing = first == end;
    bool one_of_two = end == first + 1 &&
                      (effects->list.items[first].kind == EFFECT_REMOVES ||
                       effects->list.items[first].kind == EFFECT_SEES) &&
                      effects->list.count == 3 && !effects->rules->model->has_substeps &&
                      failing_entry(finder)->operation.output == effects->list.items[first].value;
    const char *pattern = one_of_two ? "$, from @, had to come out first" : "$, from @, was still there";
    for (size_t i = 0; i < effects->list.count && rechecker_can_go_on(finder->rechecker); i++) {
        Effect item = effects->list.items[i];
        uint32_t remover;
        bool is_result = !found_nothing && item.value == failing_entry(finder)->operation.output;
        if (item.kind == EFFECT_ADDS && !is_result && is_on_failing_object(finder, item) &&
            precedes(entry_of(effects, item), failing_entry(finder)) &&
            !count_effects(finder, EFFECT_REMOVES, item.value, &remover))
            add_reason(finder, found_nothing || one_of_two, pattern, item, &item.entry);
    }
}

static void reason_about_items(ReasonFinder *finder) {
    const Effects *effects = &finder->effects;
    for (Word i = effects->starts.items[finder->failing];
         i < effects->starts.items[finder->failing + 1] && rechecker_can_go_on(finder->rechecker); i++)
        if (effects->list.items[i].kind == EFFECT_REMOVES)
            reason_about_removal(finder, effects->list.items[i]);
        else if (effects->list.items[i].kind == EFFECT_SEES)
            reason_about_sighting(finder, effects->list.items[i]);
    uint32_t crashed_removal;
    if (!finder->decisive_count && !count_effects(finder, EFFECT_REMOVES_ANY, VALUE_ABSENT, &crashed_removal))
        reason_about_leftovers(finder);
}

void find_reasons(Rechecker *rechecker, const Excerpt *excerpt, uint32_t failing, Reasons *reasons) {
    const Explainer *explainer = explainer_of(&rechecker->rules);
    ReasonFinder finder = {.sink = {add_decisive, has_time},
                           .rechecker = rechecker,
                           .explainer = explainer,
                           .failing = failing,
                           .reasons = reasons};
    if (find_effects(rechecker, excerpt, &finder.effects)) {
        if (explainer->find_reasons)
            explainer->find_reasons(&finder.effects, failing, &finder.sink);
        else if (explainer->state == STATE_IS_CELLS)
            reason_about_cells(&finder);
        else if (explainer->state == STATE_IS_ITEMS)
            reason_about_items(&finder);
        if (explainer->find_more_reasons && !finder.decisive_count)
            explainer->find_more_reasons(&finder.effects, failing, &finder.sink);
    }
    write_index_free(&finder.writes);
    effects_free(&finder.effects);
    rechecker_require(rechecker, !reasons->decisive.failed && !reasons->candidates.failed);
}
