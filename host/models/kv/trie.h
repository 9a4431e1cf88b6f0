/* A radix trie of strings. It points at their bytes and copies none, so its size goes by how many strings it
 * has, not by their length. Every prefix in it has a number, and those along a node are consecutive. */
#ifndef MODELS_KV_TRIE_H
#define MODELS_KV_TRIE_H

#include "models/kv/operands.h"
#include "problem/problem.h"

typedef struct {
    const unsigned char *bytes; /* that it adds to its parent's prefix */
    Word length;
    Word last;           /* the number of the prefix that ends with the last of them */
    Word child, sibling; /* indices of nodes, or 0 for none */
    Value string;        /* one that passes through it... */
    Word depth;          /* ...and how many of that string's bytes come before this node's */
    Word label;          /* of the string that ends with it, or NONE */
} TrieNode;

typedef struct {
    ARRAY(TrieNode) nodes; /* the first is the root: the empty string, with the number KV_EMPTY */
    Word prefix_limit;     /* every prefix's number is less */
} Trie;

/* A prefix: a node, less so many of its last bytes. Adding a string to the trie may invalidate it. */
typedef struct {
    Word node, remaining;
} TrieCursor;

/* Both are false without memory, or past 2^31 prefixes. */
bool trie_open(Trie *trie);
bool trie_add(Trie *trie, const Values *values, Value string, Word label, Word *number);

bool trie_find(const Trie *trie, const Values *values, Value string, TrieCursor *cursor); /* if a prefix */

static inline Word trie_number(const Trie *trie, TrieCursor cursor) {
    return trie->nodes.items[cursor.node].last - cursor.remaining;
}

/* The bytes that remain of a cursor's node. */
static inline const unsigned char *trie_ahead(const Trie *trie, TrieCursor cursor) {
    const TrieNode *node = &trie->nodes.items[cursor.node];
    return node->bytes + node->length - cursor.remaining;
}

/* Just before a node's first byte. */
static inline TrieCursor trie_enter(const Trie *trie, Word node) {
    return (TrieCursor){node, trie->nodes.items[node].length};
}

/* The child that begins with this byte, or 0. */
static inline Word trie_child(const Trie *trie, Word node, unsigned char byte) {
    Word child = trie->nodes.items[node].child;
    while (child && trie->nodes.items[child].bytes[0] != byte)
        child = trie->nodes.items[child].sibling;
    return child;
}

#endif
