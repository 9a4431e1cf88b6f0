/* A string is one cell. A get needs not one write but a put and the appends after it, each a piece of its
 * result. So does a cas. A delete writes nil. */
#include "models/cas.h"
#include "models/explainer.h"
#include "models/kv/kv.h"

#include <string.h>

static bool is_string_or_nil(const Values *values, Value value) {
    return value == VALUE_NIL || value_kind(values, value) == KIND_STRING;
}

static void record(EffectRecorder *recorder, const Operation *operation) {
    uint32_t function = rules_function(recorder->rules, operation->f);
    EffectKind change = function == KV_APPEND ? EFFECT_APPENDS : EFFECT_WRITES;
    const Values *values = recorder->rules->values;
    Value value = function == KV_DELETE ? VALUE_NIL : value_used(operation), expected, next;
    if (function == KV_CAS && value_as_cas(values, operation, value, &expected, &next) &&
        is_string_or_nil(values, expected) && is_string_or_nil(values, next))
        record_cas(recorder, operation);
    else if (function != KV_CAS && is_string_or_nil(values, value))
        record_effect(recorder, function == KV_GET ? EFFECT_NEEDS : change, VALUE_NIL, value);
}

static bool constrains(const Rules *rules, const Operation *operation) {
    return operation->outcome == OUTCOME_OK || is_observed_failure(rules, operation) ||
           !changes_nothing(rules, operation);
}

static bool has_result(const Function *function, const Operation *operation) {
    (void)operation;
    return function->reads_only;
}

/* Whether a piece is in a string: `anywhere`, or else at its start. Nil is as empty. */
static bool has_piece(const Values *values, Value string, Value piece, bool anywhere) {
    size_t piece_length = length_of_string(values, piece), length = length_of_string(values, string);
    if (!piece_length || piece_length > length)
        return !piece_length;
    return memmem(value_text(values, string, NULL), anywhere ? length : piece_length,
                  value_text(values, piece, NULL), piece_length) != NULL;
}

/* What was put must begin the string that is read, and what was appended must be somewhere in it. Any change
 * may be part of a string that differs from what a failed cas expected. */
static bool may_be_piece(const Values *values, Effect write, Effect need) {
    return need.kind == EFFECT_AVOIDS ||
           has_piece(values, need.value, write.value, write.kind == EFFECT_APPENDS);
}

/* Whether another operation's write might take effect after a change, and before the need. For a delete, so
 * might an append that begins the string which is needed. */
static bool could_be_undone(const Effects *effects, Effect change, Effect need) {
    for (size_t i = effects->list.count; i-- > 0;) {
        Effect other = effects->list.items[i];
        if (is_need(other) || other.entry == change.entry || other.entry == need.entry ||
            precedes(entry_of(effects, other), entry_of(effects, change)))
            continue;
        if (other.kind == EFFECT_WRITES ||
            (change.value == VALUE_NIL && has_piece(effects->rules->values, need.value, other.value, false)))
            return true;
    }
    return false;
}

/* The pattern of a reason, if the string that is needed bears no trace of a change. Otherwise NULL. */
static const char *word_missing_change(const Values *values, Effect change, Effect need) {
    if (change.value == VALUE_NIL)
        return length_of_string(values, need.value) ? "the key had been deleted by @" : NULL;
    if (may_be_piece(values, change, need))
        return NULL;
    return change.kind == EFFECT_WRITES ? "since @ the string had to begin with $" : "that lacks $, from @";
}

/* An earlier change that nothing could have undone must show in the string. */
static void find_reasons(const Effects *effects, uint32_t failing, ReasonSink *sink) {
    Effect need = effects->list.items[effects->starts.items[failing]];
    const ExcerptEntry *reader = entry_of(effects, need);
    for (size_t i = 0; need.kind == EFFECT_NEEDS && i < effects->list.count && sink->has_time(sink); i++) {
        Effect change = effects->list.items[i];
        const ExcerptEntry *entry = entry_of(effects, change);
        if (is_need(change) || entry->id.object != reader->id.object || !precedes(entry, reader))
            continue;
        const char *pattern = word_missing_change(effects->rules->values, change, need);
        if (pattern && !could_be_undone(effects, change, need) &&
            !sink->add(sink, pattern, change, &change.entry))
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

/* A nil anywhere suggests that missing keys hold nil. */
static void guess_initial(const Effects *effects, Guesses *guesses) {
    for (size_t i = 0; i < effects->list.count; i++)
        if (effects->list.items[i].kind == EFFECT_NEEDS && effects->list.items[i].value == VALUE_NIL)
            guesses_add(guesses, VALUE_NIL);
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
    const Operation *operation = &entry->operation;
    uint32_t function = rules_function(rewriter->rules, operation->f);
    Value expected, held = operation->output;
    if (function == KV_GET ||
        (function == KV_CAS && value_as_cas(rewriter->values, operation, held, &expected, &held)))
        rewrite_as_write(rewriter, entry, held == VALUE_NIL ? KV_DELETE : KV_PUT, held);
}

const Explainer kv_explainer = {
    .state = STATE_IS_CELLS,
    .record = record,
    .could_supply = may_be_piece,
    .constrains = constrains,
    .has_result = has_result,
    .find_reasons = find_reasons,
    .find_kind = kv_find_kind,
    .guess_initial = guess_initial,
    .make_blind = make_blind,
};
