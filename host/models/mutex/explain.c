/* A mutex is one cell, which holds true while the lock is held. */
#include "models/explainer.h"
#include "models/mutex/mutex.h"

static bool acquires(const Rules *rules, const Operation *operation) {
    return operation->f == rules->functions[MUTEX_ACQUIRE];
}

static void record(EffectRecorder *recorder, const Operation *operation) {
    bool is_acquire = acquires(recorder->rules, operation);
    record_effect(recorder, EFFECT_NEEDS, VALUE_NIL, is_acquire ? VALUE_FALSE : VALUE_TRUE);
    record_effect(recorder, EFFECT_WRITES, VALUE_NIL, is_acquire ? VALUE_TRUE : VALUE_FALSE);
}

static Value initial_value(const Rules *rules, Value cell) {
    (void)cell;
    return rules->initial == VALUE_TRUE ? VALUE_TRUE : VALUE_FALSE;
}

static bool has_result(const Function *function, const Operation *operation) {
    (void)function, (void)operation;
    return false;
}

static void word_unmet_need(UnmetNeed unmet, ReasonSink *sink) {
    bool needs_held = unmet.need.value == VALUE_TRUE;
    const char *never = needs_held ? "the lock had never been acquired" : "the lock had never been released";
    const char *since = needs_held ? "the lock had been free since @" : "the lock had been held since @";
    sink->add(sink, unmet.overwriter == NONE ? never : since, unmet.need, &unmet.overwriter);
}

/* Where operations overlap no one of them is the holder, but their numbers may still not add up. */
static void find_more_reasons(const Effects *effects, uint32_t failing, ReasonSink *sink) {
    const Rules *rules = effects->rules;
    const ExcerptEntry *entries = effects->excerpt->items;
    bool is_acquire = acquires(rules, &entries[failing].operation);
    int64_t surplus = is_acquire == (rules->initial == VALUE_TRUE);
    for (size_t i = 0; i < effects->excerpt->count; i++)
        if (acquires(rules, &entries[i].operation) == is_acquire)
            surplus += entries[i].end <= entries[failing].end;
        else
            surplus -= !precedes(&entries[failing], &entries[i]);
    if (surplus > 1 && keeps_real_time(rules->condition))
        sink->add(sink,
                  is_acquire ? "the lock then had two holders, even if every open release had taken effect"
                             : "the lock was free, even if every open acquire had taken effect",
                  (Effect){0}, NULL);
}

static FailureKind find_kind(const Evidence *evidence) {
    return acquires(evidence->whole->rules, &failing_of(evidence)->operation) ? FAILURE_TWO_HOLDERS
                                                                              : FAILURE_EXTRA_RELEASE;
}

static void guess_initial(const Effects *effects, Guesses *guesses) {
    (void)effects;
    guesses_add(guesses, VALUE_TRUE);
}

static int latest_first(const void *a, const void *b) {
    Time first = *(const Time *)a, second = *(const Time *)b;
    return (first < second) - (first > second);
}

/* Acquisitions and releases alternate, so those that end before `cut` cancel in pairs, but for a surplus of
 * one kind. The surplus that stays is those that end last: then, by counting, each still has a partner open
 * in time.
 */
static bool merge_before(Rewriter *rewriter, Excerpt *excerpt, Time cut) {
    Words acquisitions = {0}, releases = {0}; /* their completion times */
    for (size_t i = 0; i < excerpt->count; i++) {
        const ExcerptEntry *entry = &excerpt->items[i];
        Words *times = acquires(rewriter->rules, &entry->operation) ? &acquisitions : &releases;
        if (entry->end < cut)
            rewriter->no_memory |= !ARRAY_PUSH(*times, entry->operation.completion);
    }
    bool more_acquire = acquisitions.count > releases.count;
    Words *more = more_acquire ? &acquisitions : &releases, *fewer = more_acquire ? &releases : &acquisitions;
    Time surplus_from = TIME_NEVER;
    if (more->count > fewer->count) {
        qsort(more->items, more->count, sizeof(Time), latest_first);
        surplus_from = more->items[more->count - fewer->count - 1];
    }
    size_t kept = 0;
    for (size_t i = 0; i < excerpt->count; i++) {
        ExcerptEntry entry = excerpt->items[i];
        bool is_surplus = acquires(rewriter->rules, &entry.operation) == more_acquire &&
                          entry.operation.completion >= surplus_from;
        if (entry.end >= cut || is_surplus)
            excerpt->items[kept++] = entry;
    }
    excerpt->count = kept;
    ARRAY_FREE(acquisitions);
    ARRAY_FREE(releases);
    return true;
}

const Explainer mutex_explainer = {
    .state = STATE_IS_CELLS,
    .record = record,
    .initial_value = initial_value,
    .has_result = has_result,
    .word_unmet_need = word_unmet_need,
    .find_more_reasons = find_more_reasons,
    .find_kind = find_kind,
    .guess_initial = guess_initial,
    .merge_before = merge_before,
};
