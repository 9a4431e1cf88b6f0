/* wr, wrr and exchanger: each operation hands a value over, and returns what some operation handed over. One
 * encoding serves their substep, interval and set specifications. */
#include "models/builtin.h"
#include "models/exchanger/operands.h"
#include "models/wr/operands.h"

enum { WR, WRR, EXCHANGER };
enum { STATE_WORDS = 6 }; /* the most that any of those specifications needs */

/* Numbers an operation's results, and returns how many it has. */
static size_t number_results(Encoder *encoder, Visit visit, Word results[2]) {
    Value values[2] = {visit.value, VALUE_NIL};
    size_t count = visit.crashed ? 0 : encoder->rules->model->variant == WRR ? 2 : 1;
    if (count == 2 && !value_as_pair(encoder->values, visit.value, &values[0], &values[1]))
        encoder_bad_value(encoder, visit.operation, false, "the two values read");
    for (size_t i = 0; i < count; i++)
        results[i] = index_add(&encoder->ids, values[i]);
    return count;
}

static Action action_of(Encoder *encoder, Visit visit, bool nil_is_offered) {
    Word variant = encoder->rules->model->variant, results[2] = {0};
    Word given = index_add(&encoder->ids, visit.operation->input);
    if (!number_results(encoder, visit, results))
        return (Action){variant == EXCHANGER ? EXCHANGE_CRASHED : WRITE_AND_CRASH, given, 0, 0};
    if (variant == WRR) {
        Word offset = encoder_put(encoder, results[0]);
        encoder_put(encoder, results[1]);
        return (Action){WRITE_AND_READ, given, offset, TRAIT_SUBSTEPS};
    }
    if (encoder->problem->kernels == &kernels_exchanger && visit.value == VALUE_NIL && !nil_is_offered)
        return (Action){EXCHANGE_ALONE, 0, 0, TRAIT_READ_ONLY};
    return (Action){variant == EXCHANGER ? EXCHANGE_COMPLETED : WRITE_AND_READ, given, results[0],
                    TRAIT_SUBSTEPS};
}

static void encode_handoffs(Encoder *encoder) {
    bool nil_is_offered = false;
    index_add(&encoder->ids, VALUE_NIL);
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        if (encoder->object->inputs_copied && !visit.crashed) {
            encoder->fault.time = visit.operation->call;
            text_add(&encoder->fault.message,
                     "this model's intervals need an \"input\" beside their \"value\"");
        }
        Word results[2];
        for (size_t i = 0, count = number_results(encoder, visit, results); i < count; i++)
            encoder_see(encoder, results[i], visit);
        nil_is_offered |= visit.operation->input == VALUE_NIL;
    }
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        Action action = action_of(encoder, visit, nil_is_offered);
        encoder_add_until(encoder, visit, action, encoder_seen_until(encoder, action.a));
    }
    Problem *problem = encoder->problem;
    bool one_word = problem->kernels == &kernels_wr || problem->kernels == &kernels_wrr;
    encoder_start(encoder, one_word ? 1 : STATE_WORDS);
    problem->progress_words = 1;
    problem->finite = true;
    if (one_word && encoder->rules->initial != VALUE_ABSENT && !encoder->no_memory)
        problem->start.items[0] = index_add(&encoder->ids, encoder->rules->initial);
    encoder_name_ids(encoder);
}

/* Only the substep specifications of wr and wrr have a state that means anything to a user. */
static void describe_handoff(const Problem *problem, const Values *values, const Word *state, Text *text) {
    if (problem->start.count == 1)
        value_print(values, problem->names.items[state[0]], text);
}

const Model model_wr = {
    .info = {"wr", ":wr x", "nil", "substep"},
    .functions = (const Function[]){{"wr", ARGUMENT_ANY, false, true}, {0}},
    .has_substeps = true,
    .kernels = &kernels_wr,
    .interval_kernels = &kernels_wr_interval,
    .variant = WR,
    .encode = encode_handoffs,
    .describe = describe_handoff,
};

const Model model_wrr = {
    .info = {"wrr", ":wrr x", "nil", "substep"},
    .functions = (const Function[]){{"wrr", ARGUMENT_ANY, false, true}, {0}},
    .has_substeps = true,
    .kernels = &kernels_wrr,
    .interval_kernels = &kernels_wrr_interval,
    .variant = WRR,
    .encode = encode_handoffs,
    .describe = describe_handoff,
};

const Model model_exchanger = {
    .info = {"exchanger", ":exchange v", "no state", "substep"},
    .functions = (const Function[]){{"exchange", ARGUMENT_ANY, false, true}, {0}},
    .has_substeps = true,
    .kernels = &kernels_exchanger,
    .interval_kernels = &kernels_exchanger_interval,
    .set_kernels = &kernels_exchanger_set,
    .variant = EXCHANGER,
    .encode = encode_handoffs,
    .describe = describe_handoff,
};
