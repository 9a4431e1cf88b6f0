/* Every operation on a register is a transition between states, and each value is a state. */
#include "models/register/register.h"
#include "models/shapes.h"
#include "models/transitions.h"

/* ---- Values as states ---- */

/* Nil is state 0 and the natural number n is state n + 1, with no table to look them up in. The subtraction
 * wraps round for other values, which gives each a distinct and very large state. A problem that has such
 * states is renumbered. */
static inline Word state_of(Value value) { return value == VALUE_NIL ? 0 : value - value_natural(0) + 1; }
static Value value_of(Word state) { return state ? state - 1 + value_natural(0) : VALUE_NIL; }
#define STATE_OF_NO_VALUE state_of(VALUE_ABSENT)

static Word register_start(const Rules *rules) { return state_of(initial_or_nil(rules)); }

/* ---- Operations as transitions ---- */

/* Whether a cas was invoked with these values, in either form. */
static bool is_same_cas(const Rules *rules, const Operation *operation, Value expected, Value next) {
    Value first, second;
    return value_as_cas(rules->values, operation, operation->input, &first, &second) && first == expected &&
           second == next;
}

/* A cas that failed saw some other value than it expected. It only reads, as does one that sets what it
 * found.
 */
static inline Transition cas_transition(const Rules *rules, const Operation *operation, Value value) {
    Value expected, next;
    if (!value_as_cas(rules->values, operation, value, &expected, &next))
        return (Transition){.kind = TRANSITION_NOT_A_PAIR};
    Action action = {.a = state_of(expected), .b = state_of(next)};
    if (operation->outcome == OUTCOME_FAIL)
        action = (Action){.a = action.a, .b = action.a, .traits = TRAIT_NEGATED | TRAIT_READ_ONLY};
    else if (expected == next)
        action.traits = TRAIT_READ_ONLY;
    bool is_crashed_read = operation->outcome == OUTCOME_INFO && expected == next;
    return (Transition){is_crashed_read ? TRANSITION_NONE : TRANSITION_TAKEN, action,
                        value != operation->input && !is_same_cas(rules, operation, expected, next)};
}

static inline Transition register_transition(const Rules *rules, const Operation *operation) {
    bool is_cas = rules->function_count > REGISTER_CAS && operation->f == rules->functions[REGISTER_CAS];
    Value value = value_used(operation);
    if (operation->outcome == OUTCOME_FAIL && !(is_cas && rules->observe_failed_cas))
        return (Transition){.kind = TRANSITION_NONE};
    if (operation->f == rules->functions[REGISTER_WRITE])
        return (Transition){TRANSITION_TAKEN,
                            {0, NONE, state_of(value), TRAIT_OVERWRITE | TRAIT_HIDEABLE},
                            value != operation->input};
    if (is_cas)
        return cas_transition(rules, operation, value);
    if (operation->f != rules->functions[REGISTER_READ])
        return (Transition){.kind = TRANSITION_UNKNOWN_FUNCTION};
    if (operation->outcome == OUTCOME_INFO)
        return (Transition){.kind = TRANSITION_NONE};
    return (Transition){value == VALUE_NIL ? TRANSITION_NIL_READ : TRANSITION_TAKEN,
                        {0, state_of(value), state_of(value), TRAIT_READ_ONLY},
                        false};
}

/* ---- Reads of nil ---- */

static bool only_reads_nil(Action action) { return action.a == 0 && action.traits == TRAIT_READ_ONLY; }

/* Whether --nil-reads exact might give another verdict than --nil-reads any. It cannot if the register starts
 * as nil and every read of nil begins before anything else ends, since those reads can then all go first. */
static bool depends_on_nil_read(const Problem *problem, Time last_call) {
    for (size_t i = 0; i < problem->entries.count && problem->entries.items[i].call < last_call; i++)
        if (problem->entries.items[i].due < last_call && !only_reads_nil(problem->entries.items[i].action))
            return true;
    return problem->start.items[0] != state_of(VALUE_NIL);
}

static int by_origin(const void *a, const void *b) {
    uint32_t first = ((const Entry *)a)->origin, second = ((const Entry *)b)->origin;
    return (first > second) - (first < second);
}

/* A witness lists even the reads of nil that match anything. Each becomes a transition that refuses only a
 * state which never comes about. */
static void add_excused_reads(Encoder *encoder) {
    Action always = {0, STATE_OF_NO_VALUE, STATE_OF_NO_VALUE, TRAIT_READ_ONLY | TRAIT_NEGATED};
    for (Visit visit = {0}; encoder_next(encoder, &visit);)
        if (visit.function == REGISTER_READ && visit.value == VALUE_NIL)
            encoder_add(encoder, visit, always);
    Problem *problem = encoder->problem;
    if (problem->entries.count)
        qsort(problem->entries.items, problem->entries.count, sizeof(Entry), by_origin);
}

/* ---- The problem ---- */

/* A monitor's register starts as 0, so that state and the first one swap numbers. */
static uint32_t swapped(Word state, Word start) { return state == start ? 0 : state ? state : start; }

static Access access_of(const Problem *problem, const Entry *entry) {
    Action action = entry->action;
    Word start = problem->start.items[0];
    AccessKind kind = action.a == NONE ? ACCESS_WRITE : action.a == action.b ? ACCESS_READ : ACCESS_CAS;
    return (Access){entry->call, entry_completion(entry), kind, swapped(action.b, start),
                    kind == ACCESS_CAS ? swapped(action.a, start) : 0};
}

/* Only a value in the table can look like one. Those have the highest states, from that of false up. */
static bool has_transaction(Encoder *encoder) {
    for (Visit visit = {0}; encoder_next(encoder, &visit);)
        if (looks_like_transaction(encoder->values, visit.value))
            return true;
    return false;
}

static void encode_register(Encoder *encoder) {
    Problem *problem = encoder->problem;
    TransitionSummary summary =
        encode_transitions(encoder, register_start(encoder->rules), register_transition);
    if (!encoder_works(encoder))
        return;
    encoder->depends_on_nil_read =
        summary.last_nil_read != TIME_NEVER && depends_on_nil_read(problem, summary.last_nil_read);
    encoder->warnings.looks_like_transactions =
        summary.highest_state >= state_of(VALUE_FALSE) && has_transaction(encoder);
    problem->monitor = encoder->rules->observe_failed_cas ? MONITOR_NONE : MONITOR_REGISTER;
    problem->access_of = access_of;
    bool literal = encoder->fidelity == FIDELITY_LITERAL;
    if (literal && !encoder->rules->exact_nil_reads)
        add_excused_reads(encoder);
    if (summary.highest_state >= FEW_STATES || literal)
        encoder->no_memory |= !problem_renumber_states(problem);
    else
        problem->state_count = summary.highest_state + 1;
}

static void describe_register(const Problem *problem, const Values *values, const Word *state, Text *text) {
    quote_value(values, value_of(problem->names.items[state[0]]), text);
}

#define SHARED_BY_REGISTERS                                                                                  \
    .excuses_nil_reads = true, .kernels = &kernels_register, .encode = encode_register,                      \
    .prepare = expire_crashed_transitions, .transition = register_transition, .first_state = register_start, \
    .describe = describe_register, .explainer = &register_explainer, .summarizer = &register_summarizer

const Model model_register = {
    .info = {"register", ":read, :write v", "nil", "linearizable"},
    .functions = (const Function[]){[REGISTER_READ] = {"read", ARGUMENT_NONE, .reads_only = true},
                                    [REGISTER_WRITE] = {.name = "write"},
                                    {0}},
    .simulator = &register_simulator,
    SHARED_BY_REGISTERS,
};

const Model model_cas_register = {
    .info = {"cas-register", ":read, :write v, :cas [old new]", "nil", "linearizable"},
    .functions = (const Function[]){[REGISTER_READ] = {"read", ARGUMENT_NONE, .reads_only = true},
                                    [REGISTER_WRITE] = {.name = "write"},
                                    [REGISTER_CAS] = {"cas", .argument = ARGUMENT_PAIR},
                                    {0}},
    .simulator = &cas_register_simulator,
    SHARED_BY_REGISTERS,
};
