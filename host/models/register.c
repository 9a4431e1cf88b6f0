/* register, cas-register and mutex, as transitions. */
#include "models/builtin.h"

enum { READ, WRITE, CAS };
enum { ACQUIRE, RELEASE };
enum { FREE, HELD };
enum { MOST_EXPIRY_PASSES = 16 };

/* Nil and the smallest naturals are their own state numbers. Every other value gets a large number, and then
 * the states are renumbered. */
static inline Word state_of(Value value) { return value == VALUE_NIL ? 0 : value - value_natural(0) + 1; }
static Value value_of(Word state) { return state ? state - 1 + value_natural(0) : VALUE_NIL; }
#define NO_VALUES_STATE state_of(VALUE_ABSENT)

static Word register_start(const Rules *rules) {
    return state_of(rules->initial == VALUE_ABSENT ? VALUE_NIL : rules->initial);
}

static inline Transition cas_transition(const Rules *rules, const Operation *operation, Value value) {
    Value expected, next;
    if (!value_as_pair(rules->values, value, &expected, &next))
        return (Transition){.kind = TRANSITION_NOT_A_PAIR};
    bool refused = operation->outcome == OUTCOME_FAIL, only_reads = refused || expected == next;
    Word traits = (refused ? TRAIT_NEGATED : 0) | (only_reads ? TRAIT_READ_ONLY : 0);
    return (Transition){only_reads && operation->outcome == OUTCOME_INFO ? TRANSITION_NONE : TRANSITION_TAKEN,
                        {0, state_of(expected), state_of(refused ? expected : next), traits},
                        value != operation->input};
}

static inline Transition register_transition(const Rules *rules, const Operation *operation) {
    bool is_cas = rules->function_count > CAS && operation->f == rules->functions[CAS];
    Value value = operation->outcome == OUTCOME_OK ? operation->output : operation->input;
    if (operation->outcome == OUTCOME_FAIL && !(is_cas && rules->observe_failed_cas))
        return (Transition){.kind = TRANSITION_NONE};
    if (operation->f == rules->functions[WRITE])
        return (Transition){TRANSITION_TAKEN,
                            {0, NONE, state_of(value), TRAIT_OVERWRITE | TRAIT_HIDEABLE},
                            value != operation->input};
    if (is_cas)
        return cas_transition(rules, operation, value);
    if (operation->f != rules->functions[READ])
        return (Transition){.kind = TRANSITION_UNKNOWN_FUNCTION};
    if (operation->outcome == OUTCOME_INFO)
        return (Transition){.kind = TRANSITION_NONE};
    return (Transition){value == VALUE_NIL ? TRANSITION_NIL_READ : TRANSITION_TAKEN,
                        {0, state_of(value), state_of(value), TRAIT_READ_ONLY},
                        false};
}

static Word mutex_start(const Rules *rules) { return rules->initial == VALUE_TRUE ? HELD : FREE; }

static inline Transition mutex_transition(const Rules *rules, const Operation *operation) {
    if (operation->outcome == OUTCOME_FAIL)
        return (Transition){.kind = TRANSITION_NONE};
    if (operation->f == rules->functions[ACQUIRE])
        return (Transition){TRANSITION_TAKEN, {0, FREE, HELD, 0}, false};
    if (operation->f == rules->functions[RELEASE])
        return (Transition){TRANSITION_TAKEN, {0, HELD, FREE, 0}, false};
    return (Transition){.kind = TRANSITION_UNKNOWN_FUNCTION};
}

static bool only_reads_nil(Action action) { return action.a == 0 && action.traits == TRAIT_READ_ONLY; }

/* Reads of nil that begin before anything else ends can all go first, which is exact if it starts as nil. */
static bool depends_on_nil_read(const Problem *problem, Time last_call) {
    for (size_t i = 0; i < problem->entries.count && problem->entries.items[i].call < last_call; i++)
        if (problem->entries.items[i].due < last_call && !only_reads_nil(problem->entries.items[i].action))
            return true;
    return problem->start.items[0];
}

/* Fills the first state and the entries, and returns the highest state that they name. It is inlined so that
 * the model's function can be. */
static inline __attribute__((always_inline)) Word
encode_transitions(Encoder *encoder, Word start,
                   Transition (*transition_of)(const Rules *, const Operation *)) {
    Problem *problem = encoder->problem;
    const Object *object = encoder->object;
    encoder_start(encoder, 1);
    encoder->no_memory |= !ARRAY_RESERVE(problem->entries, object->count);
    if (encoder->no_memory)
        return 0;
    problem->start.items[0] = start;
    problem->finite = true;
    problem->joined_kernels = &kernels_register_unindexed;
    Word highest = start;
    size_t count = 0;
    Time last_nil_call = TIME_NEVER;
    for (uint32_t i = 0; i < object->count; i++) {
        const Operation *operation = &object->operations[i];
        Transition transition = transition_of(encoder->rules, operation);
        encoder->changed_writes += transition.changes_write;
        bool reads_nil = transition.kind == TRANSITION_NIL_READ;
        last_nil_call = reads_nil ? operation->call : last_nil_call;
        if (transition.kind == TRANSITION_TAKEN || (reads_nil && encoder->rules->exact_nil_reads)) {
            Action action = transition.action;
            bool crashed = operation->outcome == OUTCOME_INFO;
            problem->entries.items[count++] =
                (Entry){action, operation->call, crashed ? TIME_NEVER : operation->completion,
                        crashed ? ENTRY_CRASHED : ENTRY_LIVE, i};
            highest = MAX(highest, MAX(action.a == NONE ? 0 : action.a, action.b));
        } else if (transition.kind == TRANSITION_UNKNOWN_FUNCTION) {
            encoder_unknown_function(encoder, operation);
            break;
        } else if (transition.kind == TRANSITION_NOT_A_PAIR) {
            encoder_bad_value(encoder, operation, false, "[old new]");
            break;
        }
    }
    problem->entries.count = count;
    encoder->depends_on_nil_read = last_nil_call != TIME_NEVER && depends_on_nil_read(problem, last_nil_call);
    return highest;
}

static int by_origin(const void *a, const void *b) {
    uint32_t first = ((const Entry *)a)->origin, second = ((const Entry *)b)->origin;
    return (first > second) - (first < second);
}

/* A read of nil that matches anything is one that refuses only a state that never comes. */
static void add_excused_reads(Encoder *encoder) {
    Action always = {0, NO_VALUES_STATE, NO_VALUES_STATE, TRAIT_READ_ONLY | TRAIT_NEGATED};
    for (Visit visit = {0}; encoder_next(encoder, &visit);)
        if (visit.function == READ && visit.value == VALUE_NIL)
            encoder_add(encoder, visit, always);
    Problem *problem = encoder->problem;
    if (problem->entries.count)
        qsort(problem->entries.items, problem->entries.count, sizeof(Entry), by_origin);
}

/* A monitor's register starts as 0, so that state and the first one swap numbers. */
static uint32_t swapped(Word state, Word start) { return state == start ? 0 : state ? state : start; }

static Access access_of(const Problem *problem, const Entry *entry) {
    Action action = entry->action;
    Word start = problem->start.items[0];
    AccessKind kind = action.a == NONE ? ACCESS_WRITE : action.a == action.b ? ACCESS_READ : ACCESS_CAS;
    return (Access){entry->call, entry_completion(entry), kind, swapped(action.b, start),
                    kind == ACCESS_CAS ? swapped(action.a, start) : 0};
}

static void encode_register(Encoder *encoder) {
    Problem *problem = encoder->problem;
    Word highest = encode_transitions(encoder, register_start(encoder->rules), register_transition);
    if (!encoder_works(encoder))
        return;
    problem->monitor = encoder->rules->observe_failed_cas ? MONITOR_NONE : MONITOR_REGISTER;
    problem->access_of = access_of;
    bool literal = encoder->fidelity == FIDELITY_LITERAL;
    if (literal && !encoder->rules->exact_nil_reads)
        add_excused_reads(encoder);
    if (highest >= FEW_STATES || literal)
        encoder->no_memory |= !problem_renumber_states(problem);
    else
        problem->state_count = highest + 1;
}

/* A crashed transition matters until the last return that accepts its result, or a state that further crashed
 * transitions lead to from there. Finds one more than that time for each state; false if it takes too long.
 */
static bool find_expiries(const Problem *problem, Time *until) {
    Time last_negated = 0;
    for (size_t i = 0; i < problem->entries.count; i++) {
        const Entry *entry = &problem->entries.items[i];
        if (entry->kind == ENTRY_CRASHED || entry->action.a == NONE)
            continue;
        Time *latest = entry->action.traits & TRAIT_NEGATED ? &last_negated : &until[entry->action.a];
        *latest = MAX(*latest, entry->due + 1);
    }
    for (Word state = 0; state < problem->state_count; state++)
        until[state] = MAX(until[state], last_negated);
    for (int pass = 0; pass < MOST_EXPIRY_PASSES; pass++) {
        bool changed = false;
        for (size_t i = problem->entries.count; i-- > 0;) {
            const Entry *entry = &problem->entries.items[i];
            Action action = entry->action;
            if (entry->kind == ENTRY_CRASHED && action.a != NONE && entry->call < until[action.b] &&
                until[action.a] < until[action.b]) {
                until[action.a] = until[action.b];
                changed = true;
            }
        }
        if (!changed)
            return true;
    }
    return false;
}

static bool expire_crashed(Problem *problem, bool may_prune) {
    if (!may_prune)
        return true;
    Time *until = calloc(problem->state_count, sizeof *until);
    if (!until)
        return false;
    if (find_expiries(problem, until)) {
        size_t count = 0;
        for (size_t i = 0; i < problem->entries.count; i++) {
            Entry entry = problem->entries.items[i];
            if (entry.kind == ENTRY_CRASHED && entry.call >= until[entry.action.b])
                continue;
            if (entry.kind == ENTRY_CRASHED)
                entry.due = until[entry.action.b] - 1;
            problem->entries.items[count++] = entry;
        }
        problem->entries.count = count;
    }
    free(until);
    return true;
}

static void describe_register(const Problem *problem, const Values *values, const Word *state, Text *text) {
    value_print(values, value_of(problem->names.items[state[0]]), text);
}

static void encode_mutex(Encoder *encoder) {
    encode_transitions(encoder, mutex_start(encoder->rules), mutex_transition);
    encoder->problem->state_count = HELD + 1;
}

static bool is_truth(const Values *values, Value value) {
    return value == VALUE_NIL || value_kind(values, value) == KIND_BOOLEAN;
}

static void describe_mutex(const Problem *problem, const Values *values, const Word *state, Text *text) {
    (void)problem, (void)values;
    text_add(text, state[0] == HELD ? "held" : "free");
}

const Model model_register = {
    .info = {"register", ":read, :write v", "nil", "linearizable"},
    .functions = (const Function[]){{"read", ARGUMENT_NONE, true, false}, {.name = "write"}, {0}},
    .excuses_nil_reads = true,
    .kernels = &kernels_register,
    .encode = encode_register,
    .prepare = expire_crashed,
    .transition = register_transition,
    .first_state = register_start,
    .describe = describe_register,
};

const Model model_cas_register = {
    .info = {"cas-register", ":read, :write v, :cas [old new]", "nil", "linearizable"},
    .functions = (const Function[]){{"read", ARGUMENT_NONE, true, false},
                                    {.name = "write"},
                                    {"cas", ARGUMENT_PAIR, false, false},
                                    {0}},
    .excuses_nil_reads = true,
    .kernels = &kernels_register,
    .encode = encode_register,
    .prepare = expire_crashed,
    .transition = register_transition,
    .first_state = register_start,
    .describe = describe_register,
};

const Model model_mutex = {
    .info = {"mutex", ":acquire, :release", "free", "linearizable"},
    .functions = (const Function[]){{"acquire", ARGUMENT_NONE, false, false},
                                    {"release", ARGUMENT_NONE, false, false},
                                    {0}},
    .kernels = &kernels_register,
    .initial_shape = "true (held) or false (free)",
    .can_start_as = is_truth,
    .encode = encode_mutex,
    .prepare = expire_crashed,
    .transition = mutex_transition,
    .first_state = mutex_start,
    .describe = describe_mutex,
};
