/* A mutex is two states and two transitions, so it runs on the register's kernels. */
#include "models/mutex/mutex.h"
#include "models/transitions.h"

enum { FREE, HELD };

static Word mutex_start(const Rules *rules) { return rules->initial == VALUE_TRUE ? HELD : FREE; }

static inline Transition mutex_transition(const Rules *rules, const Operation *operation) {
    if (operation->outcome == OUTCOME_FAIL)
        return (Transition){.kind = TRANSITION_NONE};
    if (operation->f == rules->functions[MUTEX_ACQUIRE])
        return (Transition){TRANSITION_TAKEN, {0, FREE, HELD, 0}, false};
    if (operation->f == rules->functions[MUTEX_RELEASE])
        return (Transition){TRANSITION_TAKEN, {0, HELD, FREE, 0}, false};
    return (Transition){.kind = TRANSITION_UNKNOWN_FUNCTION};
}

static void encode_mutex(Encoder *encoder) {
    encode_transitions(encoder, mutex_start(encoder->rules), mutex_transition);
    encoder->problem->state_count = HELD + 1;
}

static bool is_boolean_or_nil(const Values *values, Value value) {
    return value == VALUE_NIL || value_kind(values, value) == KIND_BOOLEAN;
}

static void describe_mutex(const Problem *problem, const Values *values, const Word *state, Text *text) {
    (void)problem, (void)values;
    text_add(text, state[0] == HELD ? "held" : "free");
}

const Model model_mutex = {
    .info = {"mutex", ":acquire, :release", "free", "linearizable"},
    .functions = (const Function[]){[MUTEX_ACQUIRE] = {"acquire", ARGUMENT_NONE, .needs_no_value = true},
                                    [MUTEX_RELEASE] = {"release", ARGUMENT_NONE, .needs_no_value = true},
                                    {0}},
    .kernels = &kernels_register,
    .can_start_as = is_boolean_or_nil,
    .initial_shape = "true (held) or false (free)",
    .encode = encode_mutex,
    .prepare = expire_crashed_transitions,
    .transition = mutex_transition,
    .first_state = mutex_start,
    .describe = describe_mutex,
    .explainer = &mutex_explainer,
    .summarizer = &mutex_summarizer,
    .simulator = &mutex_simulator,
};
