/* register, cas-register and mutex, as transitions. Most of the operations that linsweep ever sees pass
 * through the loop here, in an order that no branch predictor can learn, so it selects rather than branches.
 */
#include "models/builtin.h"

#include <string.h>

enum { READ, WRITE, CAS, UNKNOWN };
enum { ACQUIRE, RELEASE };
enum { FREE, HELD };
enum { MOST_EXPIRY_PASSES = 16 };

/* Nil and the smallest naturals are their own state numbers, the same as a pair's halves. Every other value
 * gets a large number, and then the states are renumbered. */
static inline Word state_of(Value value) {
    return (value - value_natural(0) + 1) & -(Word)(value != VALUE_NIL);
}
static Value value_of(Word state) { return state ? state - 1 + value_natural(0) : VALUE_NIL; }
#define NO_VALUES_STATE state_of(VALUE_ABSENT)

static inline Word choose(Word mask, Word yes, Word no) { return no ^ ((yes ^ no) & mask); }

/* What the main loop leaves to this: values that are not small, changed writes, a failed cas that is
 * observed, and mistakes. */
static __attribute__((noinline)) bool encode_rarity(Encoder *encoder, const Operation *operation,
                                                    Word function, Action *action) {
    Value value = operation->outcome == OUTCOME_OK ? operation->output : operation->input, expected, next;
    if (function == UNKNOWN) {
        encoder_unknown_function(encoder, operation);
        return false;
    }
    encoder->changed_writes += value != operation->input;
    if (function != CAS)
        return true;
    if (!value_as_pair(encoder->values, value, &expected, &next)) {
        encoder_bad_value(encoder, operation, false, "[old new]");
        return false;
    }
    bool refused = operation->outcome == OUTCOME_FAIL;
    *action =
        (Action){0, state_of(expected), state_of(refused ? expected : next), refused ? TRAIT_NEGATED : 0};
    return true;
}

/* What a function with an outcome comes to. The masks are all ones or all zeros. */
typedef struct {
    Word kept, traits;
    Word takes_pair, from_any, crashed; /* masks */
    Word keeps_input;                   /* a mask: the completion should repeat the invocation's value */
    Word rare;
    Value excused; /* a value that makes it constrain nothing, or VALUE_ABSENT */
} Reading;

enum { OUTCOMES = 4, BLIND = TRAIT_OVERWRITE | TRAIT_HIDEABLE };

static void write_readings(const Rules *rules, Reading readings[][OUTCOMES]) {
    static const Reading usual[UNKNOWN + 1][OUTCOMES] = {
        [READ][OUTCOME_OK] = {1, 0, 0, 0, 0, 0, 0, VALUE_NIL},
        [WRITE][OUTCOME_OK] = {1, BLIND, 0, NONE, 0, NONE, 0, VALUE_ABSENT},
        [WRITE][OUTCOME_INFO] = {1, BLIND, 0, NONE, NONE, 0, 0, VALUE_ABSENT},
        [CAS][OUTCOME_OK] = {1, 0, NONE, 0, 0, NONE, 0, VALUE_ABSENT},
        [CAS][OUTCOME_INFO] = {1, 0, NONE, 0, NONE, 0, 0, VALUE_ABSENT},
        [UNKNOWN][OUTCOME_OK] = {1, 0, 0, 0, 0, 0, 1, VALUE_ABSENT},
        [UNKNOWN][OUTCOME_INFO] = {1, 0, 0, 0, 0, 0, 1, VALUE_ABSENT},
    };
    memcpy(readings, usual, sizeof usual);
    if (rules->exact_nil_reads)
        readings[READ][OUTCOME_OK].excused = VALUE_ABSENT;
    if (rules->observe_failed_cas)
        readings[CAS][OUTCOME_FAIL] = readings[UNKNOWN][OUTCOME_OK];
}

/* Reads of nil that begin before anything else ends can all go first, which is exact if it starts as nil. */
static bool leans_on_nil(const Problem *problem, Time last_call) {
    for (size_t i = 0; i < problem->entries.count && problem->entries.items[i].call < last_call; i++)
        if (problem->entries.items[i].due < last_call)
            return true;
    return problem->start.items[0];
}

/* Fills the entries, and returns the highest state that they name. */
static Word encode_transitions(Encoder *encoder, Entry *entries) {
    const Rules *rules = encoder->rules;
    const Value read = rules->functions[READ], write = rules->functions[WRITE];
    const Value cas = rules->function_count > CAS ? rules->functions[CAS] : VALUE_ABSENT;
    Reading readings[UNKNOWN + 1][OUTCOMES];
    write_readings(rules, readings);
    const Operation *operations = encoder->object->operations;
    Entry *entry = entries;
    Word highest = 0;
    Time last_nil_call = TIME_NEVER;
    for (uint32_t i = 0, count = encoder->object->count; i < count; i++) {
        const Operation *operation = &operations[i];
        Value f = operation->f;
        Word function =
            UNKNOWN - (UNKNOWN - READ) * (f == read) - (UNKNOWN - WRITE) * (f == write) - (f == cas);
        const Reading *reading = &readings[function][operation->outcome];
        Value value = choose(reading->crashed, operation->input, operation->output);
        Word state = state_of(value);
        Word from = choose(reading->takes_pair, value >> HALF_BITS & HALF_MASK, state);
        Word to = choose(reading->takes_pair, value & HALF_MASK, state);
        *entry = (Entry){{0, from | reading->from_any, to, reading->traits},
                         operation->call,
                         operation->completion | reading->crashed,
                         ENTRY_CRASHED & reading->crashed,
                         i};
        Word odd = reading->rare | ((value ^ operation->input) & reading->keeps_input) |
                   ((value_tag(value) ^ TAG_PAIR) & reading->takes_pair);
        if (__builtin_expect(odd, 0)) {
            if (!encode_rarity(encoder, operation, function, &entry->action))
                break;
            from = entry->action.a & ~reading->from_any;
            to = entry->action.b;
        }
        if (__builtin_expect((value == reading->excused) & reading->kept, 0)) {
            last_nil_call = operation->call;
            continue;
        }
        Word still = (from | reading->from_any) == to, kept = reading->kept & ~(still & reading->crashed);
        entry->action.traits |= still * TRAIT_READ_ONLY;
        highest = MAX(highest, MAX(from, to) & -kept);
        entry += kept;
    }
    encoder->problem->entries.count = (size_t)(entry - entries);
    encoder->leans_on_nil = last_nil_call != TIME_NEVER && leans_on_nil(encoder->problem, last_nil_call);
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
    qsort(problem->entries.items, problem->entries.count, sizeof(Entry), by_origin);
}

static void encode_register(Encoder *encoder) {
    Problem *problem = encoder->problem;
    Value initial = encoder->rules->initial;
    encoder_start(encoder, 1);
    if (encoder->no_memory || !ARRAY_RESERVE(problem->entries, encoder->object->count + 1)) {
        encoder->no_memory = true;
        return;
    }
    problem->start.items[0] = state_of(initial == VALUE_ABSENT ? VALUE_NIL : initial);
    problem->finite = true;
    problem->monitor = encoder->rules->observe_failed_cas ? MONITOR_NONE : MONITOR_REGISTER;
    Word highest = encode_transitions(encoder, problem->entries.items);
    highest = MAX(highest, problem->start.items[0]);
    bool literal = encoder->fidelity == FIDELITY_LITERAL;
    if (literal && !encoder->rules->exact_nil_reads)
        add_excused_reads(encoder);
    if (highest >= DENSE_MANY_ROWS - 1 || literal)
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
    encoder_start(encoder, 1);
    if (encoder->no_memory)
        return;
    encoder->problem->start.items[0] = encoder->rules->initial == VALUE_TRUE ? HELD : FREE;
    encoder->problem->state_count = 2;
    encoder->problem->finite = true;
    for (Visit visit = {0}; encoder_next(encoder, &visit);)
        encoder_add(encoder, visit,
                    visit.function == ACQUIRE ? (Action){0, FREE, HELD, 0} : (Action){0, HELD, FREE, 0});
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
    .kernels = &kernels_register,
    .encode = encode_register,
    .prepare = expire_crashed,
    .describe = describe_register,
};

const Model model_cas_register = {
    .info = {"cas-register", ":read, :write v, :cas [old new]", "nil", "linearizable"},
    .functions = (const Function[]){{"read", ARGUMENT_NONE, true, false},
                                    {.name = "write"},
                                    {"cas", ARGUMENT_PAIR, false, false},
                                    {0}},
    .kernels = &kernels_register,
    .encode = encode_register,
    .prepare = expire_crashed,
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
    .describe = describe_mutex,
};
