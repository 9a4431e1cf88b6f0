/* An exchange writes what it offers, and needs a call that overlaps it to have offered its result. */
#include "models/exchanger/exchanger.h"
#include "models/explainer.h"

static void record(EffectRecorder *recorder, const Operation *operation) {
    if (operation->outcome == OUTCOME_OK)
        record_effect(recorder, EFFECT_NEEDS, VALUE_NIL, operation->output);
    record_effect(recorder, EFFECT_WRITES, VALUE_NIL, operation->input);
}

/* A result of nil needs no partner. */
static void word_unmet_need(UnmetNeed unmet, ReasonSink *sink) {
    if (unmet.need.value != VALUE_NIL)
        word_unmet_overlap(unmet, sink);
}

static void find_more_reasons(const Effects *effects, uint32_t failing, ReasonSink *sink) {
    if (is_atomic(effects->rules->condition) &&
        effects->excerpt->items[failing].operation.output != VALUE_NIL)
        sink->add(sink, "under this condition calls take effect one at a time, so none can have a partner",
                  (Effect){0}, NULL);
}

const Explainer exchanger_explainer = {
    .state = STATE_IS_CELLS,
    .visibility = SEES_OVERLAPPING,
    .record = record,
    .word_unmet_need = word_unmet_need,
    .find_more_reasons = find_more_reasons,
};
