/* Values are numbered, with nil as 0. The substep, interval and set specifications take the same actions. */
#include "models/encoder.h"
#include "models/exchanger/exchanger.h"
#include "models/exchanger/operands.h"

extern const KernelSet kernels_exchanger, kernels_exchanger_interval, kernels_exchanger_set;

/* A result of nil means that there was no partner, unless some call offered nil. The substep specification
 * can take such a call as a read. */
static Action action_of(Encoder *encoder, Visit visit, bool nil_is_offered) {
    Word offered = index_add(&encoder->ids, visit.operation->input);
    if (visit.crashed)
        return (Action){EXCHANGE_CRASHED, offered, 0, 0};
    if (visit.value == VALUE_NIL && !nil_is_offered && encoder->problem->kernels == &kernels_exchanger)
        return (Action){EXCHANGE_ALONE, 0, 0, TRAIT_READ_ONLY};
    return (Action){EXCHANGE_COMPLETED, offered, index_add(&encoder->ids, visit.value), TRAIT_SUBSTEPS};
}

static void encode_exchanger(Encoder *encoder) {
    bool nil_is_offered = false;
    index_add(&encoder->ids, VALUE_NIL);
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        encoder_require_input(encoder, visit);
        if (!visit.crashed)
            encoder_see(encoder, index_add(&encoder->ids, visit.value), visit);
        nil_is_offered |= visit.operation->input == VALUE_NIL;
    }
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        Action action = action_of(encoder, visit, nil_is_offered);
        encoder_add_until(encoder, visit, action, encoder_seen_until(encoder, action.a));
    }
    encoder_start(encoder, EXCHANGER_STATE_WORDS);
    encoder->problem->progress_words = 1;
    encoder->problem->finite = true;
}

/* Between exchanges there is no state to show. */
static void describe_exchanger(const Problem *problem, const Values *values, const Word *state, Text *text) {
    (void)problem, (void)values, (void)state, (void)text;
}

const Model model_exchanger = {
    .info = {"exchanger", ":exchange v", "no state", "substep"},
    .functions = (const Function[]){{"exchange", .has_own_result = true}, {0}},
    .has_substeps = true,
    .kernels = &kernels_exchanger,
    .interval_kernels = &kernels_exchanger_interval,
    .set_kernels = &kernels_exchanger_set,
    .encode = encode_exchanger,
    .describe = describe_exchanger,
    .explainer = &exchanger_explainer,
    .simulator = &exchanger_simulator,
};
