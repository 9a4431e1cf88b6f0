/* The state of a counter is two words, low and high, and so is each amount. */
#include "models/counter/counter.h"
#include "models/encoder.h"

#include <inttypes.h>

extern const KernelSet kernels_counter;

static uint64_t magnitude(int64_t number) { return number < 0 ? -(uint64_t)number : (uint64_t)number; }

static bool state_after(const Problem *problem, Action action, Word *state) {
    (void)problem;
    state[0] = action.a;
    state[1] = action.b;
    return action.f == COUNTER_READ;
}

static void encode_counter(Encoder *encoder) {
    Value initial = encoder->rules->initial;
    int64_t start = initial == VALUE_ABSENT ? 0 : value_as_integer(encoder->values, initial);
    uint64_t total_magnitude = magnitude(start);
    encoder_start(encoder, 2);
    if (encoder->no_memory)
        return;
    encoder->problem->is_sum = true;
    encoder->problem->state_after = state_after;
    encoder->problem->start.items[0] = (Word)start;
    encoder->problem->start.items[1] = (Word)((uint64_t)start >> 32);
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        bool reads = visit.function == COUNTER_READ;
        if (reads && visit.crashed)
            continue;
        if (!is_kind(encoder, visit.value, KIND_INTEGER)) {
            encoder_bad_value(encoder, visit.operation, false, "an integer of at most 64 bits");
            return;
        }
        int64_t number = value_as_integer(encoder->values, visit.value);
        if (!reads) {
            encoder_note_write(encoder, visit);
            /* A sum that wrapped round could pass for another. */
            encoder->problem->beyond_limit |=
                __builtin_add_overflow(total_magnitude, magnitude(number), &total_magnitude) ||
                total_magnitude > INT64_MAX;
        }
        if (!reads && number == 0 && encoder->fidelity == FIDELITY_PRUNED)
            continue; /* nothing could observe it */
        encoder_add(encoder, visit,
                    (Action){visit.function, (Word)number, (Word)((uint64_t)number >> 32),
                             reads ? TRAIT_READ_ONLY : 0});
    }
}

static bool is_integer(const Values *values, Value value) {
    return value_kind(values, value) == KIND_INTEGER;
}

static void describe_counter(const Problem *problem, const Values *values, const Word *state, Text *text) {
    (void)problem, (void)values;
    text_format(text, "%" PRId64, (int64_t)pair_key(state[1], state[0]));
}

const Model model_counter = {
    .info = {"counter", ":add n, :read", "0", "linearizable"},
    .functions = (const Function[]){[COUNTER_ADD] = {.name = "add"},
                                    [COUNTER_READ] = {"read", ARGUMENT_NONE, .reads_only = true},
                                    {0}},
    .kernels = &kernels_counter,
    .initial_shape = "an integer",
    .can_start_as = is_integer,
    .limit = "the magnitudes of its amounts sum to 2^63 or more",
    .encode = encode_counter,
    .describe = describe_counter,
    .explainer = &counter_explainer,
    .summarizer = &counter_summarizer,
    .simulator = &counter_simulator,
};
