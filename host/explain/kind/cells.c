/* Kinds for a state of cells. The rules ask, in turn: whether a value that was read had a source at all;
 * whether two operations contradict each other; which write was missed; and whether more form a cycle. */
#include "explain/chance.h"
#include "explain/kind/classifier.h"
#include "explain/writes.h"

/* Whether its own transaction goes on to write another value to the cell. */
static bool is_intermediate(const Effects *effects, const Effect *write) {
    Value last = write->value;
    for (const Effect *later = write + 1, *end = effects_of(effects, write->entry).end; later < end; later++)
        if (later->kind == EFFECT_WRITES && later->cell == write->cell)
            last = later->value;
    return last != write->value;
}

typedef struct {
    Origin origin;
    bool has_intermediate;             /* source, which does not count towards the origin */
    uint32_t last_failed, first_later; /* entries; or NONE */
} Sources;

/* The need's entry is one of the whole task. */
static Sources survey_sources(const Classifier *classifier, Effect need) {
    const Effects *whole = classifier->evidence.whole;
    bool is_initial = need.value == initial_value(whole->rules, need.cell);
    Sources sources = {is_initial ? ORIGIN_EARLIER : ORIGIN_NONE, false, NONE, NONE};
    EffectRange all = all_effects(whole);
    for (const Effect *write = all.first; write < all.end; write++) {
        if (is_need(*write) || write->cell != need.cell || write->value != need.value)
            continue;
        Origin origin = origin_of(entry_of(whole, *write), entry_of(whole, need));
        if (write->entry == need.entry && classifier->explainer->visibility != SEES_OWN_OR_OVERLAPPING)
            origin = ORIGIN_LATER;
        if (origin == ORIGIN_FAILED)
            sources.last_failed = write->entry;
        if (origin == ORIGIN_LATER)
            sources.first_later = MIN(sources.first_later, write->entry);
        if (origin == ORIGIN_EARLIER && is_intermediate(whole, write))
            sources.has_intermediate = true;
        else
            sources.origin = MIN(sources.origin, origin);
    }
    return sources;
}

/* Where a value is made of pieces, only its model can tell where it came from. */
static FailureKind kind_of_values(Classifier *classifier) {
    EffectRange range = effects_of(classifier->evidence.counterexample, classifier->evidence.failing);
    FailureKind kind = FAILURE_NONE;
    for (const Effect *effect = range.first;
         !classifier->explainer->could_supply && !kind && effect < range.end; effect++) {
        if (effect->kind != EFFECT_NEEDS || !has_time_for(classifier, (size_t)(effect - range.first)))
            continue;
        Effect need = *effect;
        need.entry = classifier->evidence.failing_in_whole;
        Sources sources = survey_sources(classifier, need);
        kind =
            sources.origin != ORIGIN_EARLIER && sources.has_intermediate
                ? FAILURE_INTERMEDIATE_READ
                : kind_of_source(classifier, need, sources.origin,
                                 sources.origin == ORIGIN_FAILED ? sources.last_failed : sources.first_later);
    }
    return kind;
}

static bool is_on_cell(const Effects *whole, Effect effect, Effect other) {
    const ExcerptEntry *entry = entry_of(whole, effect);
    return effect.cell == other.cell && entry->id.object == entry_of(whole, other)->id.object &&
           !entry->has_failed;
}

/* When a value is first written, and when first after a write has returned or while it is open. */
typedef struct {
    Time first, again;
} WriteTimes;

static WriteTimes find_write_times(const Effects *whole, Effect write, Effect need) {
    WriteTimes times = {TIME_NEVER, TIME_NEVER};
    EffectRange all = all_effects(whole);
    for (const Effect *other = all.first; other < all.end; other++) {
        if (other->kind != EFFECT_WRITES || other->value != need.value || !is_on_cell(whole, *other, need))
            continue;
        const ExcerptEntry *entry = entry_of(whole, *other);
        times.first = MIN(times.first, entry->operation.call);
        if (!was_called_after(entry_of(whole, write), entry))
            times.again = MIN(times.again, entry->operation.call);
    }
    return times;
}

FailureKind kind_of_missed_write(const Classifier *classifier, Effect write, Effect need) {
    const Effects *whole = classifier->evidence.whole;
    const ExcerptEntry *writer = entry_of(whole, write), *reader = entry_of(whole, need);
    WriteTimes times = find_write_times(whole, write, need);
    /* A transaction that reads the initial state more likely took its snapshot too early. */
    bool is_lost = need.value == initial_value(whole->rules, need.cell) &&
                   times.first > reader->operation.completion && !classifier->explainer->has_transactions;
    EffectRange all = all_effects(whole);
    for (const Effect *other = all.first; other < all.end; other++) {
        const ExcerptEntry *entry = entry_of(whole, *other);
        if (other->kind != EFFECT_NEEDS || !is_on_cell(whole, *other, need) || is_crashed(entry) ||
            entry == writer || was_called_after(writer, entry))
            continue;
        if (could_supply(whole->rules, write, *other))
            return FAILURE_STALE_READ;
        bool is_in_turn = was_called_after(entry, reader) ||
                          (was_called_after(reader, entry) && was_called_after(entry, writer));
        is_lost |= is_in_turn && entry->operation.completion < times.again &&
                   (other->value == need.value || write.kind == EFFECT_APPENDS);
    }
    return is_lost ? FAILURE_LOST_WRITE : FAILURE_STALE_READ;
}

/* The last change of the counterexample that came before a need, and of which that shows no trace. */
static const Effect *find_missed(const Effects *effects, Effect need) {
    const Effect *missed = NULL;
    EffectRange all = all_effects(effects);
    for (const Effect *write = all.first; write < all.end; write++) {
        const ExcerptEntry *writer = entry_of(effects, *write), *reader = entry_of(effects, need);
        if (is_need(*write) || write->cell != need.cell || writer->id.object != reader->id.object ||
            precedes(reader, writer) || writer == reader)
            continue;
        bool supplies = could_supply(effects->rules, *write, need);
        if (!supplies && precedes(writer, reader))
            missed = write;
        else if (supplies && write->kind == EFFECT_WRITES && missed && missed->kind == EFFECT_WRITES)
            missed = NULL;
    }
    return missed;
}

/* With few values, a stale one is often what some failed operation would have written too. */
static FailureKind kind_of_unmet_need(const Classifier *classifier, Effect write, Effect need) {
    write.entry = entry_in_whole(classifier, write.entry);
    need.entry = entry_in_whole(classifier, need.entry);
    uint32_t failed =
        classifier->explainer->could_supply ? NONE : survey_sources(classifier, need).last_failed;
    if (failed != NONE && is_beyond_chance(classifier->evidence.whole, failed, need.entry))
        return FAILURE_ABORTED_READ;
    return kind_of_missed_write(classifier, write, need);
}

static FailureKind kind_of_unmet_needs(const Classifier *classifier) {
    const Effects *effects = classifier->evidence.counterexample;
    EffectRange range = effects_of(effects, classifier->evidence.failing);
    for (const Effect *need = range.first; need < range.end; need++) {
        if (need->kind == EFFECT_AVOIDS)
            return FAILURE_SPURIOUS_FAILURE;
        const Effect *missed = is_need(*need) ? find_missed(effects, *need) : NULL;
        if (missed)
            return kind_of_unmet_need(classifier, *missed, *need);
    }
    return FAILURE_NONE;
}

/* Where an operation sees only those that overlap it. */
static FailureKind kind_for_overlaps(const Classifier *classifier) {
    const Effects *effects = classifier->evidence.counterexample;
    EffectRange range = effects_of(effects, classifier->evidence.failing), all = all_effects(effects);
    for (const Effect *need = range.first; need < range.end; need++) {
        bool is_met = !is_need(*need) || need->value == VALUE_NIL;
        for (const Effect *write = all.first; !is_met && write < all.end; write++)
            is_met = !is_need(*write) && write->value == need->value &&
                     !precedes(entry_of(effects, *write), entry_of(effects, *need));
        if (!is_met)
            return FAILURE_STALE_READ;
    }
    return FAILURE_NONE;
}

static bool needs_several_cells(const Effects *effects) {
    const Effect *first = NULL;
    EffectRange all = all_effects(effects);
    for (const Effect *need = all.first; need < all.end; need++) {
        if (is_need(*need) && first && first->cell != need->cell)
            return true;
        first = is_need(*need) ? need : first;
    }
    return false;
}

FailureKind kind_for_cells(Classifier *classifier) {
    FailureKind kind = kind_of_values(classifier);
    if (kind || classifier->explainer->visibility != SEES_LATEST)
        return kind ? kind : kind_for_overlaps(classifier);
    kind = kind_of_pair(classifier);
    if (!kind)
        kind = kind_of_unmet_needs(classifier);
    if (!kind && classifier->explainer->has_transactions)
        kind = kind_of_cycle(classifier);
    /* Each value was written and none is ruled out by order alone, so the reads disagree on the latest. */
    if (!kind)
        kind = classifier->explainer->has_transactions &&
                       needs_several_cells(classifier->evidence.counterexample)
                   ? FAILURE_NO_SERIAL_ORDER
                   : FAILURE_STALE_READ;
    return kind;
}
