/* The values that short texts stood for when they were last read. Histories repeat a few dozen of them, and
 * looking one up takes no branch that depends on what it is. */
#ifndef INPUT_TEXT_VALUE_CACHE_H
#define INPUT_TEXT_VALUE_CACHE_H

#include "history/value.h"
#include "input/bytes.h"

enum { VALUE_CACHE_BITS = 10, LONGEST_CACHED_TEXT = 15 };

/* The text, padded with zeros; the last byte holds the length plus one. */
typedef struct {
    uint64_t low, high;
} ValueCacheKey;

typedef struct {
    ValueCacheKey key;
    Value value;
} ValueCacheEntry;

/* A zeroed one is empty. It must be emptied when its table of values is. */
typedef struct {
    ValueCacheEntry entries[1 << VALUE_CACHE_BITS];
} ValueCache;

/* Reads 16 bytes, however short the text. */
static inline ValueCacheKey value_cache_key(const char *text, size_t length) {
    return (ValueCacheKey){load_64(text) & load_64(first_bytes_mask(length)),
                           (load_64(text + 8) & load_64(first_bytes_mask(length) + 8)) |
                               (uint64_t)(length + 1) << 56};
}

static inline ValueCacheEntry *value_cache_entry(ValueCache *value_cache, ValueCacheKey key) {
    uint64_t hash = key.low * 0x9e3779b97f4a7c15 + key.high * 0xbf58476d1ce4e5b9;
    return &value_cache->entries[hash >> (64 - VALUE_CACHE_BITS)];
}

static inline bool value_cache_holds(const ValueCacheEntry *entry, ValueCacheKey key) {
    return !((entry->key.low ^ key.low) | (entry->key.high ^ key.high));
}

#endif
