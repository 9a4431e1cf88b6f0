/* The two forms in which the step can be given an object's appends.
 *
 * As edges, an append lists each state that it can extend and the state that results, so a step takes the
 * same time however long the string is. But where the strings repeat themselves, as "a", "aa", "aaa"... do,
 * nearly every append extends nearly every state, and the lists are far larger than the history. The step
 * is then given the bytes, and the trie to follow them through. */
#ifndef MODELS_KV_APPENDS_H
#define MODELS_KV_APPENDS_H

#include "models/encoder.h"
#include "models/kv/trie.h"

/* An object's distinct calls: a function with a string, or with a cas's vector. The encoder's `ids` numbers
 * them. */
typedef struct {
    Encoder *encoder;
    ARRAY(Action) actions; /* by call */
    Trie reads;
    ARRAY(TrieCursor) starts; /* the states that a put, a cas or --initial brings about, apart from nil */
    bool can_be_nil;          /* one of those brings about nil */
    bool has_appends, has_failed_cas;
    uint64_t bytes; /* in all the calls' strings */
} KvCalls;

static inline Word function_of_call(const KvCalls *calls, size_t call) {
    return (Word)(calls->encoder->ids.keys.items[call] >> 32);
}

static inline Value string_of_call(const KvCalls *calls, size_t call) {
    return (Value)calls->encoder->ids.keys.items[call];
}

/* False too for an append that has been found to change nothing. */
static inline bool is_append(const KvCalls *calls, size_t call) {
    return calls->actions.items[call].f == KV_APPEND;
}

/* Each completes the appends' actions, and fills the pool. The first is false, and has done neither, if
 * finding the edges takes more than linear time or memory. */
bool encode_appends_as_edges(KvCalls *calls);
void encode_appends_as_bytes(KvCalls *calls);

#endif
