#include "models/kv/appends.h"

#include <string.h>

/* How far the search for edges may go. A history of distinct appends needs about one edge for each. */
enum { EDGES_PER_OPERATION = 16, STEPS_PER_BYTE = 16, SPARE_EDGES = 256, BYTES_COMPARED_PER_STEP = 32 };
enum { BYTES_PER_EDGE = 48 }; /* at most: in the search, with the state that it reaches, and in the pool */

typedef struct {
    Word label; /* a call, or a byte */
    Word from, to;
} Edge;

typedef ARRAY(Edge) Edges;

static int by_label_and_state(const void *a, const void *b) {
    const Edge *left = a, *right = b;
    uint64_t first = pair_key(left->label, left->from), second = pair_key(right->label, right->from);
    return (first > second) - (first < second);
}

/* Sorts the edges, and appends them to the pool in that order. */
static void put_edges(Encoder *encoder, Edges *edges) {
    if (edges->count)
        qsort(edges->items, edges->count, sizeof(Edge), by_label_and_state);
    for (size_t i = 0; i < edges->count; i++) {
        encoder_put(encoder, edges->items[i].from);
        encoder_put(encoder, edges->items[i].to);
    }
}

/* ---- As edges ---- */

/* A place in the trie of reads and one in the trie of appends, both reached by the same bytes. */
typedef struct {
    TrieCursor read, append;
} CursorPair;

typedef struct {
    KvCalls *calls;
    Trie appends;              /* labelled by call */
    Index reached;             /* the states that can come about, as cursors */
    ARRAY(CursorPair) pending; /* of the state in hand */
    Edges edges;
    uint64_t steps, most_steps, most_edges;
} EdgeSearch;

static void reach(EdgeSearch *search, TrieCursor state) {
    index_add(&search->reached, pair_key(state.node, state.remaining));
    search->calls->encoder->no_memory |= search->reached.failed;
}

static void add_pending(EdgeSearch *search, TrieCursor read, TrieCursor append) {
    search->calls->encoder->no_memory |= !ARRAY_PUSH(search->pending, (CursorPair){read, append});
}

/* At least one of the pair is at the end of its node. Adds the pairs that go on with the same byte. */
static void branch(EdgeSearch *search, CursorPair pair) {
    const Trie *reads = &search->calls->reads, *appends = &search->appends;
    if (pair.append.remaining) {
        Word read = trie_child(reads, pair.read.node, *trie_ahead(appends, pair.append));
        if (read)
            add_pending(search, trie_enter(reads, read), pair.append);
        return;
    }
    if (pair.read.remaining) {
        Word append = trie_child(appends, pair.append.node, *trie_ahead(reads, pair.read));
        if (append)
            add_pending(search, pair.read, trie_enter(appends, append));
        return;
    }
    for (Word read = reads->nodes.items[pair.read.node].child; read;
         read = reads->nodes.items[read].sibling) {
        Word append = trie_child(appends, pair.append.node, reads->nodes.items[read].bytes[0]);
        if (append)
            add_pending(search, trie_enter(reads, read), trie_enter(appends, append));
    }
}

/* Adds an edge for each append that spells a way down from a state. False if the search must end. */
static bool add_edges_from(EdgeSearch *search, Word from, TrieCursor place) {
    Encoder *encoder = search->calls->encoder;
    const Trie *reads = &search->calls->reads, *appends = &search->appends;
    add_pending(search, place, (TrieCursor){0, 0});
    while (search->pending.count) {
        CursorPair pair = search->pending.items[--search->pending.count];
        Word length = MIN(pair.read.remaining, pair.append.remaining);
        Word steps = 1 + length / BYTES_COMPARED_PER_STEP;
        search->steps += steps;
        if (!encoder_spend(encoder, steps) || search->steps > search->most_steps ||
            search->edges.count > search->most_edges)
            return false;
        if (memcmp(trie_ahead(reads, pair.read), trie_ahead(appends, pair.append), length) != 0)
            continue;
        pair.read.remaining -= length;
        pair.append.remaining -= length;
        Word call = pair.append.remaining ? NONE : appends->nodes.items[pair.append.node].label;
        if (call != NONE) {
            encoder->no_memory |=
                !ARRAY_PUSH(search->edges, (Edge){call, from, trie_number(reads, pair.read)});
            reach(search, pair.read);
        }
        branch(search, pair);
    }
    return encoder_works(encoder);
}

static bool find_edges(EdgeSearch *search) {
    KvCalls *calls = search->calls;
    Encoder *encoder = calls->encoder;
    encoder->no_memory |= !trie_open(&search->appends);
    for (Word call = 0, number; call < calls->actions.count && encoder_works(encoder); call++)
        if (is_append(calls, call))
            encoder->no_memory |=
                !trie_add(&search->appends, encoder->values, string_of_call(calls, call), call, &number);
    for (size_t i = 0; i < calls->starts.count; i++)
        reach(search, calls->starts.items[i]);
    bool ok =
        encoder_works(encoder) && (!calls->can_be_nil || add_edges_from(search, KV_NIL, (TrieCursor){0, 0}));
    for (size_t i = 0; ok && i < search->reached.keys.count; i++) {
        uint64_t key = search->reached.keys.items[i];
        TrieCursor state = {(Word)(key >> 32), (Word)key};
        ok = add_edges_from(search, trie_number(&calls->reads, state), state);
    }
    return ok;
}

bool encode_appends_as_edges(KvCalls *calls) {
    Encoder *encoder = calls->encoder;
    uint64_t most_edges = (uint64_t)EDGES_PER_OPERATION * encoder->object->count + SPARE_EDGES;
    EdgeSearch search = {.calls = calls,
                         .most_edges = MIN(most_edges, encoder_bytes_left(encoder) / BYTES_PER_EDGE),
                         .most_steps = STEPS_PER_BYTE * (calls->bytes + most_edges)};
    bool found = find_edges(&search);
    Word first_edge = (Word)encoder->problem->pool.count;
    if (found)
        put_edges(encoder, &search.edges);
    for (size_t i = search.edges.count; found && i-- > 0;) {
        Action *action = &calls->actions.items[search.edges.items[i].label];
        action->a = first_edge + 2 * (Word)i;
        action->b++;
    }
    ARRAY_FREE(search.appends.nodes);
    index_free(&search.reached);
    ARRAY_FREE(search.pending);
    ARRAY_FREE(search.edges);
    return found;
}

/* ---- As bytes ---- */

static void set_byte(Word *bytes, Word index, Word byte) {
    Word shift = index % 2 * KV_BYTE_BITS;
    bytes[index / 2] = (bytes[index / 2] & ~((Word)KV_BYTE_MASK << shift)) | byte << shift;
}

/* Adds so many bytes to the pool, all KV_NO_BYTE. NULL if the encoder cannot go on. */
static Word *put_blank_bytes(Encoder *encoder, size_t count) {
    return encoder_put_many(encoder, (count + 1) / 2, KV_NO_BYTE << KV_BYTE_BITS | KV_NO_BYTE);
}

/* Fills in the bytes that lead from each state to the one numbered next. The other ways on become `forks`. */
static bool list_ways_on(const Trie *trie, Word *next_bytes, Edges *forks) {
    const TrieNode *nodes = trie->nodes.items;
    for (const TrieNode *parent = nodes; parent < nodes + trie->nodes.count; parent++)
        for (Word child = parent->child; child; child = nodes[child].sibling) {
            const TrieNode *node = &nodes[child];
            Word before = node->last - node->length;
            bool is_fork = before != parent->last;
            if (is_fork && !ARRAY_PUSH(*forks, (Edge){node->bytes[0], parent->last, before + 1}))
                return false;
            for (Word i = is_fork; i < node->length; i++)
                set_byte(next_bytes, before + i, node->bytes[i]);
        }
    return true;
}

static void put_trie(Encoder *encoder, const Trie *trie) {
    Words *pool = &encoder->problem->pool;
    Word *next_bytes = encoder_put_many(encoder, KV_NEXT_BYTES - KV_FORKS, 0)
                           ? put_blank_bytes(encoder, trie->prefix_limit)
                           : NULL;
    if (!next_bytes)
        return;
    Edges forks = {0};
    encoder->no_memory |= !list_ways_on(trie, next_bytes, &forks);
    Word first_fork = (Word)pool->count;
    put_edges(encoder, &forks);
    for (Word byte = 0, fork = 0; byte <= KV_NO_BYTE; byte++) {
        while (fork < forks.count && forks.items[fork].label < byte)
            fork++;
        pool->items[KV_FORKS + byte] = first_fork + 2 * fork;
    }
    ARRAY_FREE(forks);
}

void encode_appends_as_bytes(KvCalls *calls) {
    Encoder *encoder = calls->encoder;
    put_trie(encoder, &calls->reads);
    for (size_t call = 0; call < calls->actions.count && encoder_works(encoder); call++) {
        if (!is_append(calls, call))
            continue;
        size_t length;
        const char *string = value_text(encoder->values, string_of_call(calls, call), &length);
        Action *action = &calls->actions.items[call];
        *action = (Action){KV_APPEND_BYTES, (Word)encoder->problem->pool.count, (Word)length, action->traits};
        Word *bytes = put_blank_bytes(encoder, length);
        for (Word i = 0; bytes && i < length; i++)
            set_byte(bytes, i, (unsigned char)string[i]);
    }
}
