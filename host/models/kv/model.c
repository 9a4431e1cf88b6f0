/* Strings can be long, so the step must not handle them. A string matters only if it is a prefix of one that
 * some get returns. So a state is a node in the trie of all the strings that are read, or else KV_UNREADABLE.
 *
 * A put then goes to a fixed node, and an append is a list of edges from node to node. The edges are found by
 * walking the trie of reads and a trie of the appended strings side by side. */
#include "models/encoder.h"
#include "models/kv/kv.h"

extern const KernelSet kernels_kv;

/* The nodes that every object has. A state of nil is read as nil, and appended to as the empty string. */
enum { NODE_NIL = 1, READ_ROOT, APPEND_ROOT, FIRST_CHILD };

typedef struct {
    Word child, sibling, byte;
    Value string; /* one that passes through here... */
    Word depth;   /* ...after this many bytes */
    bool marked;  /* of reads: a state that can come about. Of appends: a whole string */
    Word first_edge, edge_count;
} TrieNode;

typedef struct {
    Word append, from, to;
} TrieEdge;

typedef struct {
    Encoder *encoder;
    ARRAY(TrieNode) nodes;
    ARRAY(TrieEdge) edges;
} Tries;

static Word find_child(const Tries *tries, Word node, Word byte) {
    Word child = tries->nodes.items[node].child;
    while (child && tries->nodes.items[child].byte != byte)
        child = tries->nodes.items[child].sibling;
    return child;
}

/* The node at the end of a string, or KV_UNREADABLE if there is none and the trie is not to grow. */
static Word walk(Tries *tries, Word node, Value string, bool grow) {
    if (string == VALUE_NIL)
        return NODE_NIL;
    size_t length;
    const unsigned char *bytes = (const unsigned char *)value_text(tries->encoder->values, string, &length);
    for (size_t i = 0; i < length && node; i++) {
        Word child = find_child(tries, node, bytes[i]);
        if (!child && grow) {
            TrieNode fresh = {.sibling = tries->nodes.items[node].child,
                              .byte = bytes[i],
                              .string = string,
                              .depth = (Word)i + 1};
            if (!ARRAY_PUSH(tries->nodes, fresh)) {
                tries->encoder->no_memory = true;
                return KV_UNREADABLE;
            }
            child = tries->nodes.items[node].child = (Word)tries->nodes.count - 1;
        }
        node = child;
    }
    return node;
}

/* Adds an edge for each appended string that spells a path down from a state. */
static bool add_edges(Tries *tries, Word from, Words *pairs) {
    TrieNode *nodes = tries->nodes.items;
    pairs->count = 0;
    bool ok = words_append(pairs, (Word[]){from == NODE_NIL ? READ_ROOT : from, APPEND_ROOT}, 2);
    while (ok && pairs->count) {
        Word append = pairs->items[--pairs->count], read = pairs->items[--pairs->count];
        if (nodes[append].marked) {
            nodes[read].marked = true;
            nodes[append].edge_count++;
            ok = ARRAY_PUSH(tries->edges, (TrieEdge){append, from, read});
        }
        for (Word child = nodes[read].child; child && ok; child = nodes[child].sibling) {
            Word match = find_child(tries, append, nodes[child].byte);
            ok = !match || words_append(pairs, (Word[]){child, match}, 2);
        }
    }
    return ok;
}

/* Finds every edge, and lays them out in the pool by append. A child is numbered after its parent, so one
 * pass reaches every state that can come about, and each append's edges come out sorted. */
static bool put_edges_in_pool(Tries *tries, size_t read_nodes) {
    TrieNode *nodes = tries->nodes.items;
    Words *pool = &tries->encoder->problem->pool;
    for (Word node = NODE_NIL; node < read_nodes; node++)
        if (node != APPEND_ROOT && nodes[node].marked && !add_edges(tries, node, &tries->encoder->scratch))
            return false;
    if (!ARRAY_RESIZE(*pool, 2 * tries->edges.count))
        return false;
    for (size_t node = 0, offset = 0; node < tries->nodes.count; node++) {
        nodes[node].first_edge = (Word)offset;
        offset += 2 * (size_t)nodes[node].edge_count;
        nodes[node].edge_count = 0;
    }
    for (size_t i = 0; i < tries->edges.count; i++) {
        TrieEdge edge = tries->edges.items[i];
        Word *pair =
            pool->items + nodes[edge.append].first_edge + 2 * (size_t)nodes[edge.append].edge_count++;
        pair[0] = edge.from;
        pair[1] = edge.to;
    }
    return true;
}

static void add_reads(Tries *tries) {
    Encoder *encoder = tries->encoder;
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        bool gets = visit.function == KV_GET;
        if (gets && (visit.crashed || visit.value == VALUE_NIL))
            continue;
        if (!is_kind(encoder, visit.value, KIND_STRING))
            encoder_bad_value(encoder, visit.operation, false, "a string");
        else if (gets)
            walk(tries, READ_ROOT, visit.value, true);
    }
}

static void add_entries(Tries *tries) {
    Encoder *encoder = tries->encoder;
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        if (visit.function == KV_GET) {
            if (!visit.crashed)
                encoder_add(encoder, visit,
                            (Action){KV_GET, walk(tries, READ_ROOT, visit.value, false), 0, TRAIT_READ_ONLY});
            continue;
        }
        Action action = {KV_PUT, 0, 0, TRAIT_OVERWRITE | TRAIT_HIDEABLE};
        if (visit.function == KV_PUT) {
            action.a = walk(tries, READ_ROOT, visit.value, false);
        } else {
            const TrieNode *end = &tries->nodes.items[walk(tries, APPEND_ROOT, visit.value, false)];
            action =
                (Action){KV_APPEND, end->edge_count ? end->first_edge : 0, end->edge_count, TRAIT_HIDEABLE};
        }
        encoder_note_write(encoder, visit);
        encoder_add_until(encoder, visit, action, action.a || action.b ? TIME_NEVER : 0);
    }
}

static void encode_with(Tries *tries) {
    Encoder *encoder = tries->encoder;
    Problem *problem = encoder->problem;
    add_reads(tries);
    size_t read_nodes = tries->nodes.count;
    for (Visit visit = {0}; encoder_next(encoder, &visit);)
        if (visit.function != KV_GET) {
            bool appends = visit.function == KV_APPEND;
            Word end = walk(tries, appends ? APPEND_ROOT : READ_ROOT, visit.value, appends);
            tries->nodes.items[end].marked = true;
        }
    encoder_start(encoder, 1);
    if (!encoder_works(encoder))
        return;
    Value initial = encoder->rules->initial;
    problem->start.items[0] = initial == VALUE_ABSENT ? READ_ROOT : walk(tries, READ_ROOT, initial, false);
    problem->finite = true;
    tries->nodes.items[problem->start.items[0]].marked = true;
    encoder->no_memory = !put_edges_in_pool(tries, read_nodes);
    add_entries(tries);
    for (size_t i = 0; encoder->fidelity == FIDELITY_LITERAL && i < read_nodes; i++)
        encoder->no_memory |= !words_append(
            &problem->names, (Word[]){tries->nodes.items[i].string, tries->nodes.items[i].depth}, 2);
}

static void encode_kv(Encoder *encoder) {
    Tries tries = {.encoder = encoder};
    for (int node = 0; node < FIRST_CHILD; node++)
        encoder->no_memory |= !ARRAY_PUSH(tries.nodes, (TrieNode){0});
    if (!encoder->no_memory)
        encode_with(&tries);
    ARRAY_FREE(tries.nodes);
    ARRAY_FREE(tries.edges);
}

static bool is_string_or_nil(const Values *values, Value value) {
    return value == VALUE_NIL || value_kind(values, value) == KIND_STRING;
}

static void describe_kv(const Problem *problem, const Values *values, const Word *state, Text *text) {
    if (state[0] < FIRST_CHILD) {
        text_add(text, state[0] == KV_UNREADABLE ? "a string that is never read"
                       : state[0] == NODE_NIL    ? "nil"
                                                 : "\"\"");
        return;
    }
    size_t length;
    const Word *name = &problem->names.items[2 * (size_t)state[0]];
    text_add(text, "\"");
    text_append(text, value_text(values, name[0], &length), name[1]);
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
