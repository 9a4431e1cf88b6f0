/* Values are numbered, with nil as 0. The substep and the interval specifications take the same actions. */
#include "models/encoder.h"
#include "models/wr/operands.h"
#include "models/wr/wr.h"
#include "problem/footprint.h"

extern const KernelSet kernels_wr, kernels_wr_interval, kernels_wrr, kernels_wrr_interval;

/* Numbers the values that an operation read, and returns how many there are. */
static size_t number_results(Encoder *encoder, Visit visit, Word results[2]) {
    Value values[2] = {visit.value, VALUE_NIL};
    size_t count = visit.crashed ? 0 : encoder->rules->model == &model_wrr ? 2 : 1;
    if (count == 2 && !value_as_pair(encoder->values, visit.value, &values[0], &values[1]))
        encoder_bad_value(encoder, visit.operation, false, "the two values read, such as [1 2]");
    for (size_t i = 0; i < count; i++)
        results[i] = index_add(&encoder->ids, values[i]);
    return count;
}

static Action action_of(Encoder *encoder, Visit visit) {
    Word written = index_add(&encoder->ids, visit.operation->input), results[2] = {0};
    size_t count = number_results(encoder, visit, results);
    if (count == 0)
        return (Action){WRITE_AND_CRASH, written, 0, 0};
    if (count == 1)
        return (Action){WRITE_AND_READ, written, results[0], TRAIT_SUBSTEPS};
    Word offset = encoder_put(encoder, results[0]);
    encoder_put(encoder, results[1]);
    return (Action){WRITE_AND_READ, written, offset, TRAIT_SUBSTEPS};
}

static bool wr_footprint(const Problem *problem, Action action, Footprint *footprint) {
    bool reads_twice = problem->kernels == &kernels_wrr;
    footprint->steps = action.f == WRITE_AND_CRASH ? 1 : reads_twice ? 3 : 2;
    bool ok = footprint_add(footprint, (CellUse){0, USE_WRITE, 0, action.a});
    for (Word step = 1; ok && step < footprint->steps; step++)
        ok = footprint_add(
            footprint,
            (CellUse){step, USE_READ, 0, reads_twice ? problem->pool.items[action.b + step - 1] : action.b});
    return ok;
}

/* Every operation writes before it reads, so any state will do. */
static bool wr_state_after(const Problem *problem, Action action, Word *state) {
    (void)problem;
    state[0] = action.a;
    return true;
}

static void encode_wr(Encoder *encoder) {
    index_add(&encoder->ids, VALUE_NIL);
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        encoder_require_input(encoder, visit);
        Word results[2];
        for (size_t i = 0, count = number_results(encoder, visit, results); i < count; i++)
            encoder_see(encoder, results[i], visit);
    }
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        Action action = action_of(encoder, visit);
        encoder_add_until(encoder, visit, action, encoder_seen_until(encoder, action.a));
    }
    Problem *problem = encoder->problem;
    bool is_register = encoder->rules->condition != CONDITION_INTERVAL;
    encoder_start(encoder, is_register ? 1 : WR_INTERVAL_STATE_WORDS);
    problem->progress_words = 1;
    problem->finite = true;
    problem->footprint_of = is_register ? wr_footprint : NULL;
    problem->state_after = is_register ? wr_state_after : NULL;
    if (is_register && encoder->rules->initial != VALUE_ABSENT && !encoder->no_memory)
        problem->start.items[0] = index_add(&encoder->ids, encoder->rules->initial);
    encoder_name_ids(encoder);
}

/* The state of an interval specification would mean nothing to a user. */
static void describe_wr(const Problem *problem, const Values *values, const Word *state, Text *text) {
    if (problem->start.count == 1)
        quote_value(values, problem->names.items[state[0]], text);
}

const Model model_wr = {
    .info = {"wr", ":wr x", "nil", "substep"},
    .functions = (const Function[]){{"wr", .has_own_result = true}, {0}},
    .has_substeps = true,
    .kernels = &kernels_wr,
    .interval_kernels = &kernels_wr_interval,
    .encode = encode_wr,
    .describe = describe_wr,
    .explainer = &wr_explainer,
    .summarizer = &wr_summarizer,
    .simulator = &wr_simulator,
};

const Model model_wrr = {
    .info = {"wrr", ":wrr x", "nil", "substep"},
    .functions = (const Function[]){{"wrr", .has_own_result = true}, {0}},
    .has_substeps = true,
    .kernels = &kernels_wrr,
    .interval_kernels = &kernels_wrr_interval,
    .encode = encode_wr,
    .describe = describe_wr,
    .explainer = &wr_explainer,
    .summarizer = &wr_summarizer,
    .simulator = &wrr_simulator,
};
