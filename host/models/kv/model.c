/* A string matters only if it is a prefix of one that is read: that some get returns, or some cas expects. So
 * a state is a place in the trie of all those strings, or else KV_UNREADABLE. A get then compares two words,
 * a put goes to a fixed state, and a cas does both. For appends, see appends.h.
 *
 * Where keys start as "", that is what a missing key holds. Otherwise it holds nil. A delete is a put of
 * that, and nil in a cas stands for it. */
#include "models/cas.h"
#include "models/kv/appends.h"
#include "models/kv/horizons.h"
#include "models/kv/kv.h"

extern const KernelSet kernels_kv;

enum { BYTES_PER_STEP = 16 }; /* of a string, in the time that the encoder counts as one step */

/* For describe_kv, the problem's names are one of these for each node of the trie. */
typedef struct {
    Word last, length; /* as in the node */
    Value string;
    Word depth; /* the length of the prefix numbered `last` */
} NodeName;

/* ---- Calls ---- */

static bool is_string_or_nil(const Values *values, Value value) {
    return value == VALUE_NIL || value_kind(values, value) == KIND_STRING;
}

/* As encoder_next, but it skips crashed gets, and visits each failed cas that counts, as KV_AVOID. */
static bool next_call(Encoder *encoder, Visit *visit) {
    const Operation *operations = encoder->object->operations;
    do {
        for (uint32_t i = visit->operation ? visit->index + 1 : 0;
             i < encoder->object->count && operations[i].outcome == OUTCOME_FAIL; i++)
            if (is_observed_failure(encoder->rules, &operations[i])) {
                *visit = (Visit){&operations[i], i, KV_AVOID, false, operations[i].input};
                return encoder_spend(encoder, 1);
            }
        if (!encoder_next(encoder, visit))
            return false;
    } while (visit->function == KV_GET && visit->crashed);
    return true;
}

static bool compares(Word function) { return function == KV_CAS || function == KV_AVOID; }

static Word number_call(Encoder *encoder, Visit visit) {
    return index_add(&encoder->ids,
                     pair_key(visit.function, visit.function == KV_DELETE ? VALUE_NIL : visit.value));
}

static void check_value(Encoder *encoder, Visit visit) {
    const Values *values = encoder->values;
    Value expected, next;
    if (compares(visit.function)) {
        if (!value_as_cas(values, visit.operation, visit.value, &expected, &next) ||
            !is_string_or_nil(values, expected) || !is_string_or_nil(values, next))
            encoder_bad_value(encoder, visit.operation, false, "[old new], each a string or nil");
    } else if (visit.function != KV_DELETE && !is_kind(encoder, visit.value, KIND_STRING) &&
               (visit.function != KV_GET || visit.value != VALUE_NIL)) {
        encoder_bad_value(encoder, visit.operation, false, "a string, such as \"x\"");
    }
}

static void number_calls(KvCalls *calls) {
    for (Visit visit = {0}; next_call(calls->encoder, &visit);) {
        check_value(calls->encoder, visit);
        number_call(calls->encoder, visit);
        calls->has_appends |= visit.function == KV_APPEND;
        calls->has_failed_cas |= visit.function == KV_AVOID;
    }
}

/* A cas ends in these two, whether or not it begins with its key. */
typedef enum { CAS_NEXT = 1, CAS_EXPECTED } CasPart;

static Value part_of_cas(const Values *values, Value cas, CasPart part) {
    return value_item(values, cas, value_count(values, cas) - part);
}

/* ---- Actions ---- */

/* Charges the encoder for going through a string. False if it cannot go on. */
static bool count_bytes(KvCalls *calls, Value string) {
    size_t length = length_of_string(calls->encoder->values, string);
    calls->bytes += length;
    return encoder_spend(calls->encoder, 1 + length / BYTES_PER_STEP);
}

static Word state_when_missing(const Rules *rules) {
    bool starts_empty = rules->initial == VALUE_ABSENT ||
                        (rules->initial != VALUE_NIL && !length_of_string(rules->values, rules->initial));
    return starts_empty ? KV_EMPTY : KV_NIL;
}

/* Sets the `a` of every call that reads. The latest go first, since they tend to be the longest, and the rest
 * then lie along them. */
static void encode_reads(KvCalls *calls) {
    Encoder *encoder = calls->encoder;
    for (size_t call = calls->actions.count; call-- > 0;) {
        Word function = function_of_call(calls, call);
        Value string = string_of_call(calls, call);
        if (compares(function))
            string = part_of_cas(encoder->values, string, CAS_EXPECTED);
        if ((function != KV_GET && !compares(function)) || !count_bytes(calls, string))
            continue;
        Action *action = &calls->actions.items[call];
        *action = (Action){function, function == KV_GET ? KV_NIL : state_when_missing(encoder->rules), 0,
                           TRAIT_READ_ONLY};
        if (string != VALUE_NIL)
            encoder->no_memory |= !trie_add(&calls->reads, encoder->values, string, NONE, &action->a);
    }
}

/* The state that holds a string, or for nil that of a missing key. It is noted as one that can come about. */
static Word start_at(KvCalls *calls, Value string) {
    TrieCursor cursor = {0, 0};
    if (string == VALUE_NIL && state_when_missing(calls->encoder->rules) == KV_NIL) {
        calls->can_be_nil = true;
        return KV_NIL;
    }
    if (string != VALUE_NIL && !trie_find(&calls->reads, calls->encoder->values, string, &cursor))
        return KV_UNREADABLE;
    calls->encoder->no_memory |= !ARRAY_PUSH(calls->starts, cursor);
    return trie_number(&calls->reads, cursor);
}

/* An append is left with no edges. A cas that sets what it found is a get. */
static void encode_changes(KvCalls *calls) {
    for (size_t call = 0; call < calls->actions.count; call++) {
        Word function = function_of_call(calls, call);
        Value string = string_of_call(calls, call);
        if (function == KV_CAS)
            string = part_of_cas(calls->encoder->values, string, CAS_NEXT);
        if (function == KV_GET || function == KV_AVOID || !count_bytes(calls, string))
            continue;
        Action *action = &calls->actions.items[call];
        if (function == KV_APPEND) {
            *action = (Action){KV_APPEND, 0, 0, TRAIT_HIDEABLE};
        } else if (function != KV_CAS) {
            *action = (Action){KV_PUT, start_at(calls, string), 0, TRAIT_OVERWRITE | TRAIT_HIDEABLE};
        } else {
            Word next = start_at(calls, string);
            *action = next == action->a ? (Action){KV_GET, next, 0, TRAIT_READ_ONLY}
                                        : (Action){KV_CAS, action->a, next, 0};
        }
    }
}

/* An append of "" changes only nil. Where there is none, it is a read that any state will do for. */
static void encode_empty_appends(KvCalls *calls) {
    for (size_t call = 0; call < calls->actions.count && !calls->can_be_nil; call++)
        if (is_append(calls, call) && !length_of_string(calls->encoder->values, string_of_call(calls, call)))
            calls->actions.items[call] = (Action){KV_AVOID, KV_NIL, 0, TRAIT_READ_ONLY};
}

static bool can_leave_readable(Action change) {
    return change.f == KV_CAS ? change.b != KV_UNREADABLE : change.a || change.b;
}

/* Whether the completion names another string to write than the invocation does. */
static bool changes_write(const Values *values, Visit visit) {
    Value expected, next;
    if (visit.value == visit.operation->input || visit.function == KV_GET || visit.function == KV_DELETE)
        return false;
    return visit.function != KV_CAS ||
           !value_as_cas(values, visit.operation, visit.operation->input, &expected, &next) ||
           expected != part_of_cas(values, visit.value, CAS_EXPECTED) ||
           next != part_of_cas(values, visit.value, CAS_NEXT);
}

/* A crashed change that can only leave an unreadable string is of no use, except to a failed cas. */
static void add_entries(KvCalls *calls) {
    Encoder *encoder = calls->encoder;
    for (Visit visit = {0}; next_call(encoder, &visit);) {
        Action action = calls->actions.items[number_call(encoder, visit)];
        if (changes_write(encoder->values, visit))
            encoder_note_write(encoder, visit);
        if (action.traits & TRAIT_READ_ONLY || calls->has_failed_cas || can_leave_readable(action))
            encoder_add(encoder, visit, action);
        else
            encoder_add_until(encoder, visit, action, 0);
    }
}

/* ---- The problem ---- */

static void name_nodes(Encoder *encoder, const Trie *trie) {
    for (size_t i = 0; i < trie->nodes.count; i++) {
        const TrieNode *node = &trie->nodes.items[i];
        NodeName name = {node->last, node->length, node->string, node->depth + node->length};
        encoder->no_memory |= !words_append(&encoder->problem->names, &name, WORDS_IN(NodeName));
    }
}

/* Edges leave out the states that nothing brings about, so they are not used where nothing is to be pruned.
 * That also lets the tests hold each form of append to the other. */
static void encode_calls(KvCalls *calls) {
    Encoder *encoder = calls->encoder;
    encode_reads(calls);
    encode_changes(calls);
    if (!encoder_works(encoder))
        return;
    encoder->problem->start.items[0] = start_at(calls, initial_or_nil(encoder->rules));
    encode_empty_appends(calls);
    encoder->problem->finite = true;
    if (calls->has_appends && (encoder->fidelity == FIDELITY_WHOLE || !encode_appends_as_edges(calls)))
        encode_appends_as_bytes(calls);
    add_entries(calls);
    add_horizons(calls);
    if (encoder->fidelity == FIDELITY_LITERAL)
        name_nodes(encoder, &calls->reads);
}

static bool state_after(const Problem *problem, Action action, Word *state) {
    (void)problem;
    Word function = action.f & KV_FUNCTION_MASK;
    state[0] = function == KV_CAS ? action.b : action.a;
    return function == KV_GET || function == KV_PUT || function == KV_CAS;
}

static void encode_kv(Encoder *encoder) {
    KvCalls calls = {.encoder = encoder};
    number_calls(&calls);
    encoder_start(encoder, 1);
    encoder->problem->state_after = state_after;
    encoder_put(encoder, calls.has_failed_cas);
    encoder_put_many(encoder, KV_FORKS - KV_SUBTREES, 0);
    encoder->no_memory |= !trie_open(&calls.reads) || !ARRAY_RESIZE(calls.actions, encoder->ids.keys.count);
    if (encoder_works(encoder))
        encode_calls(&calls);
    ARRAY_FREE(calls.actions);
    ARRAY_FREE(calls.reads.nodes);
    ARRAY_FREE(calls.starts);
}

static void describe_kv(const Problem *problem, const Values *values, const Word *state, Text *text) {
    if (state[0] <= KV_EMPTY) {
        text_add(text, state[0] == KV_UNREADABLE ? "a string that is never read"
                       : state[0] == KV_NIL      ? "nil"
                                                 : "\"\"");
        return;
    }
    const NodeName *name = (const NodeName *)problem->names.items;
    while (name->last - state[0] >= name->length)
        name++;
    text_add(text, "\"");
    text_append(text, value_text(values, name->string, NULL),
                MIN(name->depth - (name->last - state[0]), (Word)LONGEST_DESCRIPTION));
    text_add(text, "\"");
}

const Model model_kv = {
    .info = {"kv", ":get, :put s, :append s", "\"\"", "linearizable"},
    .functions = (const Function[]){[KV_GET] = {"get", ARGUMENT_NONE, .reads_only = true},
                                    [KV_PUT] = {.name = "put"},
                                    [KV_APPEND] = {.name = "append"},
                                    [KV_DELETE] = {"delete", ARGUMENT_NONE, .needs_no_value = true},
                                    [KV_CAS] = {"cas", .argument = ARGUMENT_PAIR},
                                    {0}},
    .kernels = &kernels_kv,
    .initial_shape = "a string or nil",
    .can_start_as = is_string_or_nil,
    .encode = encode_kv,
    .describe = describe_kv,
    .explainer = &kv_explainer,
    .summarizer = &kv_summarizer,
    .simulator = &kv_simulator,
};
