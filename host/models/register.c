/* register, cas-register and mutex, as transitions. Most of the operations that linsweep ever sees pass
 * through the loop here, in an order that no branch predictor can learn, so it selects rather than branches.
 */
#include "models/builtin.h"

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

static inline Word choose(Word condition, Word yes, Word no) { return no ^ ((yes ^ no) & -condition); }

/* What the main loop leaves to this: values that are not small, changed writes, and mistakes. */
static bool encode_rarity(Encoder *encoder, const Operation *operation, Word function, Action *action) {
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
    action->a = state_of(expected);
    action->b = state_of(next);
    return true;
}

/* Fills the entries, and returns the bits set in any state that they name. */
static Word encode_transitions(Encoder *encoder, Entry *entries) {
    const Rules *rules = encoder->rules;
    const Object object = *encoder->object;
    const Value read = rules->functions[READ], write = rules->functions[WRITE];
    const Value cas = rules->function_count > CAS ? rules->functions[CAS] : VALUE_ABSENT;
    const Word observes = rules->observe_failed_cas, excuses_nil = !rules->exact_nil_reads;
    Word count = 0, named = 0;
    Time last_nil_call = 0, first_other_return = TIME_NEVER;
    for (uint32_t i = 0; i < object.count; i++) {
        const Operation *operation = &object.operations[i];
        Word ok = operation->outcome == OUTCOME_OK, failed = operation->outcome == OUTCOME_FAIL;
        Word reads = operation->f == read, writes = operation->f == write, swaps = operation->f == cas;
        Value value = choose(ok, operation->output, operation->input);
        Word excused = reads & ok & excuses_nil & (value == VALUE_NIL), refused = failed & swaps & observes;
        Word crashed = !(ok | failed), kept = (ok & !excused) | (crashed & !reads) | refused;
        Word state = state_of(value);
        Action action = {0, choose(swaps, value >> HALF_BITS & HALF_MASK, state | -writes),
                         choose(swaps, value & HALF_MASK, state), 0};
        Word plain =
            reads | ((writes | (swaps & (value_tag(value) == TAG_PAIR))) & (value == operation->input));
        if (__builtin_expect(kept & !plain, 0) && !encode_rarity(encoder, operation,
                                                                 writes  ? WRITE
                                                                 : swaps ? CAS
                                                                         : UNKNOWN,
                                                                 &action))
            break;
        action.b = choose(refused, action.a, action.b);
        Word still = action.a == action.b;
        action.traits =
            still * TRAIT_READ_ONLY | writes * (TRAIT_OVERWRITE | TRAIT_HIDEABLE) | refused * TRAIT_NEGATED;
        kept &= !(still & crashed);
        entries[count] =
            (Entry){action, operation->call, operation->completion | -crashed, crashed * ENTRY_CRASHED, i};
        count += kept;
        named |= ((action.a & (writes - 1)) | action.b) & -kept;
        last_nil_call = choose(excused, operation->call + 1, last_nil_call);
        first_other_return = MIN(first_other_return, operation->completion | ((kept & !crashed) - 1));
    }
    encoder->problem->entries.count = count;
    /* Reads of nil that begin before anything else ends can all go first, which is exact if it starts as nil.
     */
    encoder->leans_on_nil =
        last_nil_call && (last_nil_call > first_other_return || encoder->problem->start.items[0]);
    return named;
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
    Word named = encode_transitions(encoder, problem->entries.items) | problem->start.items[0];
    bool literal = encoder->fidelity == FIDELITY_LITERAL;
    if (literal && !encoder->rules->exact_nil_reads)
        add_excused_reads(encoder);
    if (named >= DENSE_MANY_ROWS || literal) {
        encoder->no_memory |= !problem_renumber_states(problem);
        return;
    }
    Word highest = problem->start.items[0];
    for (size_t i = 0; i < problem->entries.count; i++)
        highest =
            MAX(highest, MAX(problem->entries.items[i].action.a + 1, problem->entries.items[i].action.b + 1));
    problem->state_count = MAX(highest, problem->start.items[0] + 1);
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
