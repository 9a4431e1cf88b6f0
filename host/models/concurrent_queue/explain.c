/* The items of all the producers count as one collection. */
#include "models/concurrent_queue/concurrent_queue.h"
#include "models/explainer.h"

static void record(EffectRecorder *recorder, const Operation *operation) {
    uint32_t function = rules_function(recorder->rules, operation->f);
    Value value = value_used_by(function_of(recorder->rules, operation), operation);
    if (function == QUEUE_F_SIZE) {
        record_effect(recorder, EFFECT_COUNTS, VALUE_NIL, VALUE_NIL);
    } else if (function == QUEUE_F_ENQUEUE) {
        record_effect(recorder, EFFECT_ADDS, VALUE_NIL, value);
    } else if (function == QUEUE_F_ENQUEUE_BULK) {
        record_for_each(recorder, EFFECT_ADDS, value);
    } else if (operation->outcome != OUTCOME_OK) {
        record_effect(recorder, EFFECT_REMOVES_ANY, VALUE_NIL, VALUE_NIL);
        /* An atomic bulk dequeue takes all that it asked for if there are that many, so their number matters.
         */
        if (function == QUEUE_F_DEQUEUE_BULK && is_atomic(recorder->rules->condition))
            record_effect(recorder, EFFECT_COUNTS, VALUE_NIL, VALUE_NIL);
    } else if (function == QUEUE_F_DEQUEUE_BULK) {
        record_for_each(recorder, EFFECT_REMOVES, value);
    } else if (value != VALUE_NIL) {
        record_effect(recorder, EFFECT_REMOVES, VALUE_NIL, value);
    }
}

static bool make_probe(const Rules *rules, Operation *operation) {
    return operation->f == rules->functions[QUEUE_F_DEQUEUE];
}

Emptiness queue_emptiness(const Rules *rules, const Operation *operation) {
    if (operation->outcome != OUTCOME_OK)
        return EMPTINESS_NONE;
    uint32_t function = rules_function(rules, operation->f);
    bool is_short = function == QUEUE_F_DEQUEUE_BULK &&
                    value_kind(rules->values, operation->input) == KIND_INTEGER &&
                    (int64_t)value_count(rules->values, operation->output) <
                        value_as_integer(rules->values, operation->input);
    return is_short || (function == QUEUE_F_DEQUEUE && operation->output == VALUE_NIL) ? EMPTINESS_FOUND
                                                                                       : EMPTINESS_NONE;
}

const Explainer concurrent_queue_explainer = {
    .state = STATE_IS_ITEMS,
    .record = record,
    .find_more_reasons = queue_find_more_reasons,
    .emptiness = queue_emptiness,
    .make_probe = make_probe,
};
