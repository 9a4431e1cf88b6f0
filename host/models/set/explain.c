/* Each element is a cell, which holds true while it is in the set. */
#include "models/explainer.h"
#include "models/set/set.h"

enum { SHORT_EXCERPT = 64 };

/* A whole read also needs every element that it lacks to be absent, which could be very many effects. This
 * finds the elements that are worth one. An element that is never removed can only have been absent from the
 * start, which depends on no operation; so in a long excerpt only those that are removed count. */
static void survey(EffectRecorder *recorder, const Excerpt *excerpt) {
    for (size_t i = 0; i < excerpt->count; i++) {
        const Operation *operation = &excerpt->items[i].operation;
        uint32_t function = rules_function(recorder->rules, operation->f);
        if (function == SET_F_REMOVE || (function == SET_F_ADD && excerpt->count <= SHORT_EXCERPT))
            index_add(&recorder->surveyed, value_used(operation));
    }
}

static void record_whole_read(EffectRecorder *recorder, Value result) {
    const Values *values = recorder->rules->values;
    Index *present = &recorder->scratch;
    for (size_t i = 0, count = value_count(values, result); i < count; i++) {
        Value element = value_item(values, result, i);
        index_add(present, element);
        record_effect(recorder, EFFECT_NEEDS, element, VALUE_TRUE);
    }
    for (size_t i = 0; i < recorder->surveyed.keys.count; i++) {
        Value element = (Value)recorder->surveyed.keys.items[i];
        if (index_find(present, element) == INDEX_MISSING)
            record_effect(recorder, EFFECT_NEEDS, element, VALUE_FALSE);
    }
}

static void record(EffectRecorder *recorder, const Operation *operation) {
    uint32_t function = rules_function(recorder->rules, operation->f);
    Value value = value_used(operation), element, answer;
    if (function == SET_F_ADD || function == SET_F_REMOVE)
        record_effect(recorder, EFFECT_WRITES, value, function == SET_F_ADD ? VALUE_TRUE : VALUE_FALSE);
    else if (function == SET_F_READ)
        record_whole_read(recorder, value);
    else if (value_as_pair(recorder->rules->values, value, &element, &answer))
        record_effect(recorder, EFFECT_NEEDS, element, answer);
}

static Value initial_value(const Rules *rules, Value element) {
    return starts_with_item(rules, element) ? VALUE_TRUE : VALUE_FALSE;
}

static void quote_element(const Values *values, Effect effect, Text *text) {
    quote_value(values, effect.cell, text);
}

static void word_unmet_need(UnmetNeed unmet, ReasonSink *sink) {
    bool needs_present = unmet.need.value == VALUE_TRUE;
    const char *never = needs_present ? "nothing had added $" : "nothing had removed $";
    const char *since = needs_present ? "$ had been absent since @" : "$ had been in the set since @";
    sink->add(sink, unmet.overwriter == NONE ? never : since, unmet.need, &unmet.overwriter);
}

/* The elements that are found before anything could have added them. */
static void guess_initial(const Effects *effects, Guesses *guesses) {
    Words needs = {0};
    if (list_unwritten_needs(effects, &needs)) {
        size_t count = 0;
        for (size_t i = 0; i < needs.count; i += 2)
            if (needs.items[i + 1] == VALUE_TRUE)
                needs.items[count++] = needs.items[i];
        guesses_add(guesses, value_of_items(guesses->values, KIND_SET, needs.items, count));
    }
    ARRAY_FREE(needs);
    Value first = first_read_result(effects);
    if (first != VALUE_ABSENT && value_kind(guesses->values, first) == KIND_SET)
        guesses_add(guesses, first);
}

static bool narrow(Rewriter *rewriter, ExcerptEntry *entry) {
    uint32_t function = rules_function(rewriter->rules, entry->operation.f);
    Value value = value_used(&entry->operation), answer;
    if (function == SET_F_READ) {
        rewrite_value(entry, rewriter_filter(rewriter, value, rewriter_keeps_cell), CHANGE_NARROWED);
        return true;
    }
    if (function == SET_F_CONTAINS)
        value_as_pair(rewriter->values, value, &value, &answer);
    return rewriter_keeps_cell(rewriter, value);
}

const Explainer set_explainer = {
    .state = STATE_IS_CELLS,
    .has_many_cells = true,
    .record = record,
    .survey = survey,
    .initial_value = initial_value,
    .quote_effect = quote_element,
    .word_unmet_need = word_unmet_need,
    .guess_initial = guess_initial,
    .narrow = narrow,
    .must_keep_cell = starts_with_item, /* a read without it would contradict --initial */
};
