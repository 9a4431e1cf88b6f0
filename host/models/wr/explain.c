/* One cell. An operation writes before it reads, so no earlier write can show. */
#include "models/explainer.h"
#include "models/wr/wr.h"

static void record(EffectRecorder *recorder, const Operation *operation) {
    if (operation->outcome == OUTCOME_OK && recorder->rules->model == &model_wrr)
        record_for_each(recorder, EFFECT_NEEDS, operation->output);
    else if (operation->outcome == OUTCOME_OK)
        record_effect(recorder, EFFECT_NEEDS, VALUE_NIL, operation->output);
    record_effect(recorder, EFFECT_WRITES, VALUE_NIL, operation->input);
}

const Explainer wr_explainer = {
    .state = STATE_IS_CELLS,
    .visibility = SEES_OWN_OR_OVERLAPPING,
    .record = record,
    .word_unmet_need = word_unmet_overlap,
};
