/* An addition adds its item and a removal removes its result. Finding the container empty has no effect: it
 * stays true whichever other items are left out. */
#include "models/container/container.h"
#include "models/explainer.h"

static void record(EffectRecorder *recorder, const Operation *operation) {
    Value value = value_used_by(function_of(recorder->rules, operation), operation);
    if (operation->f == recorder->rules->functions[CONTAINER_F_ADD])
        record_effect(recorder, EFFECT_ADDS, VALUE_NIL, value);
    else if (operation->outcome != OUTCOME_OK)
        record_effect(recorder, EFFECT_REMOVES_ANY, VALUE_NIL, VALUE_NIL);
    else if (value != VALUE_NIL)
        record_effect(recorder, EFFECT_REMOVES, VALUE_NIL, value);
}

static bool make_probe(const Rules *rules, Operation *operation) {
    return operation->f == rules->functions[CONTAINER_F_REMOVE];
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

const Explainer container_explainer = {
    .state = STATE_IS_ITEMS, .record = record, .make_probe = make_probe, .guess_initial = guess_initial};
