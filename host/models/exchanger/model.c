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

/* A result other than nil must have been offered by a call that overlaps, or that crashed earlier. So sweep
 * over the returns, and keep for each value the two latest ends among the calls so far that offer it. Two,
 * since a call is not its own partner. Returns the first completion that has no such offer, or TIME_NEVER. */
static Time first_without_partner(Encoder *encoder) {
    const Object *object = encoder->object;
    ARRAY(uint64_t) returns = {0};
    Words *ends = &encoder->scratch;
    bool ok = words_fill(ends, 2 * encoder->ids.keys.count, 0);
    for (Visit visit = {0}; ok && encoder_next(encoder, &visit);)
        if (!visit.crashed && visit.value != VALUE_NIL)
            ok = ARRAY_PUSH(returns, pair_key(visit.operation->completion, visit.index));
    encoder->no_memory |= !ok;
    sort_keys(returns.items, returns.count);
    Time first = TIME_NEVER;
    Visit offer = {0};
    bool has_offer = encoder_next(encoder, &offer);
    for (size_t i = 0; i < returns.count && first == TIME_NEVER && encoder_works(encoder); i++) {
        const Operation *taker = &object->operations[(uint32_t)returns.items[i]];
        for (; has_offer && offer.operation->call < taker->completion;
             has_offer = encoder_next(encoder, &offer)) {
            Time *latest = ends->items + 2 * (size_t)index_find(&encoder->ids, offer.operation->input);
            Time end = offer.crashed ? TIME_NEVER : offer.operation->completion;
            latest[1] = MAX(latest[1], MIN(latest[0], end));
            latest[0] = MAX(latest[0], end);
        }
        const Time *latest = ends->items + 2 * (size_t)index_find(&encoder->ids, taker->output);
        if (latest[taker->input == taker->output] <= taker->call)
            first = taker->completion;
    }
    ARRAY_FREE(returns);
    return first;
}

static void encode_exchanger(Encoder *encoder) {
    bool nil_is_offered = false;
    index_add(&encoder->ids, VALUE_NIL);
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        encoder_require_input(encoder, visit);
        if (!visit.crashed)
            encoder_see(encoder, index_add(&encoder->ids, visit.value), visit);
        index_add(&encoder->ids, visit.operation->input);
        nil_is_offered |= visit.operation->input == VALUE_NIL;
    }
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        Action action = action_of(encoder, visit, nil_is_offered);
        encoder_add_until(encoder, visit, action, encoder_seen_until(encoder, action.a));
    }
    if (encoder->may_look_ahead && encoder_works(encoder))
        encoder->problem->impossible = first_without_partner(encoder);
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
    .summarizer = &exchanger_summarizer,
    .simulator = &exchanger_simulator,
};
