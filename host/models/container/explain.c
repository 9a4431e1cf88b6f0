/* An addition adds its item, a removal removes its result, and a peek sees it. Finding the container empty
 * has no effect: it stays true whichever other items are left out. So a drain's effects are its removals.
 *
 * A drain would keep all its items in a counterexample. So each of those is also a cell, which can be
 * narrowed away. */
#include "models/container/container.h"
#include "models/explainer.h"

static bool is_drain(const Rules *rules, const Operation *operation) {
    return rules_function(rules, operation->f) == CONTAINER_F_DRAIN;
}

static void survey_drained_items(EffectRecorder *recorder, const Excerpt *excerpt) {
    const Values *values = recorder->rules->values;
    for (size_t i = 0; i < excerpt->count; i++) {
        const Operation *operation = &excerpt->items[i].operation;
        size_t count = is_drain(recorder->rules, operation) ? value_count(values, operation->output) : 0;
        for (size_t item = 0; item < count; item++)
            index_add(&recorder->surveyed, value_item(values, operation->output, item));
    }
}

static void record_item(EffectRecorder *recorder, EffectKind kind, Value item) {
    bool is_drained = index_find(&recorder->surveyed, item) != INDEX_MISSING;
    record_effect(recorder, kind, is_drained ? item : VALUE_NIL, item);
}

static void record(EffectRecorder *recorder, const Operation *operation) {
    const Values *values = recorder->rules->values;
    uint32_t function = rules_function(recorder->rules, operation->f);
    Value value = value_used_by(function_of(recorder->rules, operation), operation);
    if (function == CONTAINER_F_ADD) {
        record_item(recorder, EFFECT_ADDS, value);
    } else if (operation->outcome != OUTCOME_OK) {
        if (function != CONTAINER_F_PEEK)
            record_effect(recorder, EFFECT_REMOVES_ANY, VALUE_NIL, VALUE_NIL);
    } else if (function == CONTAINER_F_DRAIN) {
        for (size_t i = 0; i < value_count(values, value); i++)
            record_item(recorder, EFFECT_REMOVES, value_item(values, value, i));
    } else if (value != VALUE_NIL) {
        record_item(recorder, function == CONTAINER_F_PEEK ? EFFECT_SEES : EFFECT_REMOVES, value);
    }
}

static bool returns_one_item(const Rules *rules, const Operation *operation) {
    uint32_t function = rules_function(rules, operation->f);
    return function == CONTAINER_F_REMOVE || function == CONTAINER_F_PEEK;
}

static bool make_probe(const Rules *rules, Operation *operation) {
    return returns_one_item(rules, operation);
}

static Emptiness emptiness(const Rules *rules, const Operation *operation) {
    if (operation->outcome != OUTCOME_OK)
        return EMPTINESS_NONE;
    if (is_drain(rules, operation))
        return EMPTINESS_DRAINED;
    return returns_one_item(rules, operation) && operation->output == VALUE_NIL ? EMPTINESS_FOUND
                                                                                : EMPTINESS_NONE;
}

static bool is_first_in_first_out(const Rules *rules) { return rules->model == &model_fifo_queue; }

static bool narrow(Rewriter *rewriter, ExcerptEntry *entry) {
    const Operation *operation = &entry->operation;
    Value value = value_used_by(function_of(rewriter->rules, operation), operation);
    if (!is_drain(rewriter->rules, operation))
        return (is_crashed(entry) && returns_one_item(rewriter->rules, operation)) ||
               rewriter_keeps_cell(rewriter, value);
    if (!is_crashed(entry)) {
        Value input = operation->input;
        rewrite_value(entry, rewriter_filter(rewriter, value, rewriter_keeps_cell), CHANGE_NARROWED);
        entry->operation.input = input;
    }
    return true;
}

static bool must_keep_cell(const Rules *rules, Value cell) {
    return cell == VALUE_NIL || starts_with_item(rules, cell);
}

/* A queue is written in the order in which its items come out, and a stack in the opposite one. */
static void guess_initial(const Effects *effects, Guesses *guesses) {
    Words items = {0};
    if (list_surplus_items(effects, &items)) {
        guesses_add(guesses, value_of_items(guesses->values, KIND_VECTOR, items.items, items.count));
        for (size_t first = 0, end = items.count; first + 1 < end; first++, end--) {
            Value item = items.items[first];
            items.items[first] = items.items[end - 1];
            items.items[end - 1] = item;
        }
        guesses_add(guesses, value_of_items(guesses->values, KIND_VECTOR, items.items, items.count));
    }
    ARRAY_FREE(items);
}

const Explainer container_explainer = {.state = STATE_IS_ITEMS,
                                       .record = record,
                                       .survey = survey_drained_items,
                                       .emptiness = emptiness,
                                       .is_first_in_first_out = is_first_in_first_out,
                                       .make_probe = make_probe,
                                       .guess_initial = guess_initial,
                                       .narrow = narrow,
                                       .must_keep_cell = must_keep_cell};
