/* The values that short texts stood for when they were last read. Histories repeat a few dozen of them, and
 * looking one up takes no branch that depends on what it is. */
#ifndef INPUT_TEXT_MEMO_H
#define INPUT_TEXT_MEMO_H

#include "history/value.h"
#include "input/bytes.h"

enum { MEMO_BITS = 10, LONGEST_MEMO = 15 };

/* The text, padded with zeros; the last byte holds the length plus one. */
typedef struct {
    uint64_t low, high;
} MemoKey;

typedef struct {
    MemoKey key;
    Value value;
} MemoEntry;

/* A zeroed one is empty. It must be emptied when its table of values is. */
typedef struct {
    MemoEntry entries[1 << MEMO_BITS];
} Memo;

/* Reads 16 bytes, however short the text. */
static inline MemoKey memo_key(const char *text, size_t length) {
    return (MemoKey){load_64(text) & load_64(first_bytes_mask(length)),
                     (load_64(text + 8) & load_64(first_bytes_mask(length) + 8)) | (uint64_t)(length + 1)
                                                                                       << 56};
}

static inline MemoEntry *memo_entry(Memo *memo, MemoKey key) {
    uint64_t hash = key.low * 0x9e3779b97f4a7c15 + key.high * 0xbf58476d1ce4e5b9;
    return &memo->entries[hash >> (64 - MEMO_BITS)];
}

static inline bool memo_holds(const MemoEntry *entry, MemoKey key) {
    return !((entry->key.low ^ key.low) | (entry->key.high ^ key.high));
}

#endif
