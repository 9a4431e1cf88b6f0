/* A string is one cell. A get needs not one write but a put and the appends after it, each a piece of its
 * result. */
#include "models/explainer.h"
#include "models/kv/kv.h"

#include <string.h>

static void record(EffectRecorder *recorder, const Operation *operation) {
    uint32_t function = rules_function(recorder->rules, operation->f);
    EffectKind change = function == KV_PUT ? EFFECT_WRITES : EFFECT_APPENDS;
    record_effect(recorder, function == KV_GET ? EFFECT_NEEDS : change, VALUE_NIL, value_used(operation));
}

/* What was put must begin the string that is read, and what was appended must be somewhere in it. */
static bool could_supply(const Values *values, Effect write, Effect need) {
    if (need.value == VALUE_NIL)
        return false;
    size_t piece_length, whole_length;
    const char *piece = value_text(values, write.value, &piece_length);
    const char *whole = value_text(values, need.value, &whole_length);
    size_t searched = write.kind == EFFECT_APPENDS ? whole_length : MIN(piece_length, whole_length);
    return memmem(whole, searched, piece, piece_length) != NULL;
}

/* Whether some other put might take effect after the change with this index. */
static bool could_be_overwritten(const Effects *effects, size_t index) {
    const ExcerptEntry *change = entry_of(effects, effects->list.items[index]);
    for (size_t i = effects->list.count; i-- > 0;) {
        Effect put = effects->list.items[i];
        if (i != index && put.kind == EFFECT_WRITES && !precedes(entry_of(effects, put), change))
            return true;
    }
    return false;
}

/* An earlier change that no put could have overwritten must show in the string. */
static void find_reasons(const Effects *effects, uint32_t failing, ReasonSink *sink) {
    Effect need = effects->list.items[effects->starts.items[failing]];
    const ExcerptEntry *get = entry_of(effects, need);
    for (size_t i = 0; i < effects->list.count && sink->has_time(sink); i++) {
        Effect change = effects->list.items[i];
        const ExcerptEntry *entry = entry_of(effects, change);
        if (is_need(change) || entry->id.object != get->id.object || !precedes(entry, get) ||
            could_supply(effects->rules->values, change, need) || could_be_overwritten(effects, i))
            continue;
        const char *pattern =
            change.kind == EFFECT_WRITES ? "since @ the string had to begin with $" : "that lacks $, from @";
        if (!sink->add(sink, pattern, change, &change.entry))
            return;
    }
}

/* What a get returned, less the appends that it ends in. Unless `certain`, those that overlap it count too.
 * They may have taken effect in any order, so this goes over them a few times. */
static Value without_appends(const Effects *effects, Values *values, Effect need, bool certain) {
    enum { MOST_PASSES = 8 };
    const ExcerptEntry *get = entry_of(effects, need);
    bool *used = need.value == VALUE_NIL ? NULL : calloc(effects->list.count, sizeof *used);
    if (!used)
        return VALUE_NIL;
    size_t length;
    const char *whole = value_text(values, need.value, &length);
    for (size_t pass = 0; pass < MOST_PASSES; pass++)
        for (size_t i = effects->list.count; i-- > 0;) {
            Effect append = effects->list.items[i];
            const ExcerptEntry *entry = entry_of(effects, append);
            if (append.kind != EFFECT_APPENDS || used[i] ||
                (certain ? !precedes(entry, get) : precedes(get, entry)))
                continue;
            size_t piece_length;
            const char *piece = value_text(values, append.value, &piece_length);
            used[i] =
                piece_length <= length && memcmp(whole + length - piece_length, piece, piece_length) == 0;
            length -= used[i] ? piece_length : 0;
        }
    free(used);
    Text start = {0}; /* a constructor may move the table's copy */
    text_append(&start, whole, length);
    Value guess =
        start.failed ? VALUE_ABSENT : value_of_text(values, KIND_STRING, text_string(&start), length);
    text_free(&start);
    return guess;
}

static void guess_initial(const Effects *effects, Guesses *guesses) {
    for (size_t i = 0; i < effects->list.count; i++) {
        Effect effect = effects->list.items[i];
        if (effect.kind == EFFECT_NEEDS) {
            guesses_add(guesses, without_appends(effects, guesses->values, effect, false));
            guesses_add(guesses, without_appends(effects, guesses->values, effect, true));
            break;
        }
    }
    guess_early_needs(effects, guesses);
}

static void make_blind(Rewriter *rewriter, ExcerptEntry *entry) {
    if (entry->operation.f == rewriter->rules->functions[KV_GET] && entry->operation.output != VALUE_NIL)
        rewrite_as_write(rewriter, entry, KV_PUT, entry->operation.output);
}

const Explainer kv_explainer = {
    .state = STATE_IS_CELLS,
    .record = record,
    .could_supply = could_supply,
    .find_reasons = find_reasons,
    .guess_initial = guess_initial,
    .make_blind = make_blind,
};
