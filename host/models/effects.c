#include "models/explainer.h"

#include <assert.h>

void record_effect(EffectRecorder *recorder, EffectKind kind, Value cell, Value value) {
    assert((kind >= EFFECT_ADDS) == (explainer_of(recorder->rules)->state == STATE_IS_ITEMS));
    recorder->no_memory |= !ARRAY_PUSH(recorder->effects->list, (Effect){recorder->entry, kind, cell, value});
}

void record_for_each(EffectRecorder *recorder, EffectKind kind, Value collection) {
    const Values *values = recorder->rules->values;
    for (size_t i = 0, count = value_count(values, collection); i < count; i++)
        record_effect(recorder, kind, VALUE_NIL, value_item(values, collection, i));
}

bool effects_fill(Effects *effects, const Rules *rules, const Excerpt *excerpt) {
    const Explainer *explainer = explainer_of(rules);
    assert((explainer->state == STATE_IS_OPAQUE) == !explainer->record);
    effects->rules = rules;
    effects->excerpt = excerpt;
    effects->list.count = 0;
    EffectRecorder recorder = {.rules = rules, .effects = effects};
    recorder.no_memory = !words_fill(&effects->starts, excerpt->count + 1, 0);
    if (explainer->survey)
        explainer->survey(&recorder, excerpt);
    for (; explainer->record && recorder.entry < excerpt->count && !recorder.no_memory; recorder.entry++) {
        index_clear(&recorder.scratch);
        explainer->record(&recorder, &excerpt->items[recorder.entry].operation);
        effects->starts.items[recorder.entry + 1] = (Word)effects->list.count;
        recorder.no_memory |= effects->list.count >= NONE || recorder.scratch.failed ||
                              (effects->most && effects->list.count > effects->most);
    }
    bool ok = !recorder.no_memory && !recorder.surveyed.failed;
    index_free(&recorder.surveyed);
    index_free(&recorder.scratch);
    return ok;
}

void effects_free(Effects *effects) {
    ARRAY_FREE(effects->list);
    ARRAY_FREE(effects->starts);
}

bool starts_with_item(const Rules *rules, Value item) {
    Value initial = initial_or_nil(rules);
    for (size_t i = 0, count = value_count(rules->values, initial); i < count; i++)
        if (value_item(rules->values, initial, i) == item)
            return true;
    return false;
}
