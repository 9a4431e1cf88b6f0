/* A string matters only if it is a prefix of one that some get returns. So a state is a place in the trie of
 * all the strings that are read, or else KV_UNREADABLE. A get then compares two words, and a put goes to a
 * fixed state. For appends, see appends.h. */
#include "models/kv/appends.h"
#include "models/kv/kv.h"

extern const KernelSet kernels_kv;

enum { BYTES_PER_STEP = 16 }; /* of a string, in the time that the encoder counts as one step */

/* For describe_kv, the problem's names are one of these for each node of the trie. */
typedef struct {
    Word last, length; /* as in the node */
    Value string;
    Word depth; /* the length of the prefix numbered `last` */
} NodeName;

static bool is_crashed_get(Visit visit) { return visit.function == KV_GET && visit.crashed; }

static Word number_call(Encoder *encoder, Visit visit) {
    return index_add(&encoder->ids, pair_key(visit.function, visit.value));
}

/* Returns whether there is an append. */
static bool number_calls(Encoder *encoder) {
    bool appends = false;
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        if (is_crashed_get(visit))
            continue;
        if (!is_kind(encoder, visit.value, KIND_STRING) &&
            (visit.function != KV_GET || visit.value != VALUE_NIL))
            encoder_bad_value(encoder, visit.operation, false, "a string, such as \"x\"");
        number_call(encoder, visit);
        appends |= visit.function == KV_APPEND;
    }
    return appends;
}

/* Charges the encoder for going through a string. False if it cannot go on. */
static bool count_bytes(KvCalls *calls, Value string) {
    size_t length = 0;
    if (string != VALUE_NIL)
        value_text(calls->encoder->values, string, &length);
    calls->bytes += length;
    return encoder_spend(calls->encoder, 1 + length / BYTES_PER_STEP);
}

/* The latest go first, since they tend to be the longest, and the rest then lie along them. */
static void encode_gets(KvCalls *calls) {
    Encoder *encoder = calls->encoder;
    for (size_t call = calls->actions.count; call-- > 0;) {
        Value string = string_of_call(calls, call);
        if (function_of_call(calls, call) != KV_GET || !count_bytes(calls, string))
            continue;
        Action *action = &calls->actions.items[call];
        *action = (Action){KV_GET, KV_NIL, 0, TRAIT_READ_ONLY};
        if (string != VALUE_NIL)
            encoder->no_memory |= !trie_add(&calls->reads, encoder->values, string, NONE, &action->a);
    }
}

/* The state that holds a string, which is noted as one that can come about. */
static Word start_at(KvCalls *calls, Value string) {
    TrieCursor cursor = {0, 0};
    if (string == VALUE_NIL)
        return KV_NIL;
    if (string != VALUE_ABSENT && !trie_find(&calls->reads, calls->encoder->values, string, &cursor))
        return KV_UNREADABLE;
    calls->encoder->no_memory |= !ARRAY_PUSH(calls->starts, cursor);
    return trie_number(&calls->reads, cursor);
}

/* An append's action is left with no edges. */
static void encode_changes(KvCalls *calls) {
    for (size_t call = 0; call < calls->actions.count; call++) {
        Word function = function_of_call(calls, call);
        Value string = string_of_call(calls, call);
        if (function != KV_GET && count_bytes(calls, string))
            calls->actions.items[call] = function == KV_PUT ? (Action){KV_PUT, start_at(calls, string), 0,
                                                                       TRAIT_OVERWRITE | TRAIT_HIDEABLE}
                                                            : (Action){KV_APPEND, 0, 0, TRAIT_HIDEABLE};
    }
}

/* A crashed change that can only leave an unreadable string has no operands, and is of no use. */
static void add_entries(KvCalls *calls) {
    Encoder *encoder = calls->encoder;
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        if (is_crashed_get(visit))
            continue;
        Action action = calls->actions.items[number_call(encoder, visit)];
        if (visit.function != KV_GET)
            encoder_note_write(encoder, visit);
        encoder_add_until(encoder, visit, action, action.a || action.b ? TIME_NEVER : 0);
    }
}

static void name_nodes(Encoder *encoder, const Trie *trie) {
    for (size_t i = 0; i < trie->nodes.count; i++) {
        const TrieNode *node = &trie->nodes.items[i];
        NodeName name = {node->last, node->length, node->string, node->depth + node->length};
        encoder->no_memory |= !words_append(&encoder->problem->names, &name, WORDS_IN(NodeName));
    }
}

/* Edges leave out the states that nothing brings about, so they are not used where nothing is to be pruned.
 * That also lets the tests hold each form of append to the other. */
static void encode_calls(KvCalls *calls, bool has_appends) {
    Encoder *encoder = calls->encoder;
    encode_gets(calls);
    encode_changes(calls);
    encoder->problem->start.items[0] = start_at(calls, encoder->rules->initial);
    encoder->problem->finite = true;
    if (has_appends && (encoder->fidelity == FIDELITY_WHOLE || !encode_appends_as_edges(calls)))
        encode_appends_as_bytes(calls);
    add_entries(calls);
    if (encoder->fidelity == FIDELITY_LITERAL)
        name_nodes(encoder, &calls->reads);
}

static void encode_kv(Encoder *encoder) {
    KvCalls calls = {.encoder = encoder};
    bool has_appends = number_calls(encoder);
    encoder_start(encoder, 1);
    encoder->no_memory |= !trie_open(&calls.reads) || !ARRAY_RESIZE(calls.actions, encoder->ids.keys.count);
    if (encoder_works(encoder))
        encode_calls(&calls, has_appends);
    ARRAY_FREE(calls.actions);
    ARRAY_FREE(calls.reads.nodes);
    ARRAY_FREE(calls.starts);
}

static bool is_string_or_nil(const Values *values, Value value) {
    return value == VALUE_NIL || value_kind(values, value) == KIND_STRING;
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
                                    {0}},
    .kernels = &kernels_kv,
    .initial_shape = "a string or nil",
    .can_start_as = is_string_or_nil,
    .encode = encode_kv,
    .describe = describe_kv,
    .explainer = &kv_explainer,
    .simulator = &kv_simulator,
};
