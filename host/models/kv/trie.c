#include "models/kv/trie.h"

#include <string.h>

bool trie_open(Trie *trie) {
    *trie = (Trie){.prefix_limit = KV_EMPTY + 1};
    return ARRAY_PUSH(trie->nodes,
                      (TrieNode){.bytes = (const unsigned char *)"", .last = KV_EMPTY, .label = NONE});
}

static size_t common_length(const unsigned char *a, const unsigned char *b, size_t most) {
    if (memcmp(a, b, most) == 0)
        return most;
    size_t length = 0;
    while (a[length] == b[length])
        length++;
    return length;
}

/* Finds the longest prefix of some bytes that is in the trie, and returns its length. */
static size_t descend(const Trie *trie, const unsigned char *bytes, size_t length, TrieCursor *cursor) {
    size_t depth = 0;
    *cursor = (TrieCursor){0, 0};
    while (depth < length && !cursor->remaining) {
        Word child = trie_child(trie, cursor->node, bytes[depth]);
        if (!child)
            break;
        const TrieNode *node = &trie->nodes.items[child];
        size_t common = common_length(node->bytes, bytes + depth, MIN((size_t)node->length, length - depth));
        *cursor = (TrieCursor){child, node->length - (Word)common};
        depth += common;
    }
    return depth;
}

bool trie_find(const Trie *trie, const Values *values, Value string, TrieCursor *cursor) {
    size_t length;
    const unsigned char *bytes = (const unsigned char *)value_text(values, string, &length);
    return descend(trie, bytes, length, cursor) == length;
}

/* Makes a cursor's node end at the cursor. What remained becomes its only child. */
static void split_node(Trie *trie, TrieCursor cursor) {
    TrieNode *head = &trie->nodes.items[cursor.node], *tail = &trie->nodes.items[trie->nodes.count];
    *tail = *head;
    head->length -= cursor.remaining;
    head->last -= cursor.remaining;
    head->child = (Word)trie->nodes.count++;
    head->label = NONE;
    tail->bytes += head->length;
    tail->depth += head->length;
    tail->length = cursor.remaining;
    tail->sibling = 0;
}

bool trie_add(Trie *trie, const Values *values, Value string, Word label, Word *number) {
    size_t length;
    const unsigned char *bytes = (const unsigned char *)value_text(values, string, &length);
    TrieCursor cursor;
    size_t depth = descend(trie, bytes, length, &cursor);
    if (length - depth > INT32_MAX - trie->prefix_limit || !ARRAY_RESERVE(trie->nodes, trie->nodes.count + 2))
        return false;
    if (cursor.remaining)
        split_node(trie, cursor);
    TrieNode *end = &trie->nodes.items[cursor.node];
    if (depth < length) {
        TrieNode *parent = end;
        trie->prefix_limit += (Word)(length - depth);
        end = &trie->nodes.items[trie->nodes.count];
        *end = (TrieNode){.bytes = bytes + depth,
                          .length = (Word)(length - depth),
                          .last = trie->prefix_limit - 1,
                          .sibling = parent->child,
                          .string = string,
                          .depth = (Word)depth};
        parent->child = (Word)trie->nodes.count++;
    }
    end->label = label;
    *number = end->last;
    return true;
}
