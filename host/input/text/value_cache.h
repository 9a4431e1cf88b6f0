/* A direct-mapped cache from short texts to the values that they parse as. Histories repeat a few dozen
 * such texts. A lookup treats the text as two 64-bit words, so it has no loop and no branch that depends
 * on the text. PATH_GENERAL, in records.h, parses every text instead, and the tests hold the two equal. */
#ifndef INPUT_TEXT_VALUE_CACHE_H
#define INPUT_TEXT_VALUE_CACHE_H

#include "history/value.h"
#include "input/bytes.h"

#include <assert.h>

enum { VALUE_CACHE_BITS = 10, LONGEST_CACHED_TEXT = 15 };

/* The text, padded with zeros. The last byte is its length plus one, so that no key equals that of an
 * empty entry, and above that which of up to eight ways it is read in. */
typedef struct {
    uint64_t low, high;
} ValueCacheKey;

typedef struct {
    ValueCacheKey key;
    Value value;
} ValueCacheEntry;

/* Zeroing the cache empties it, which must be done whenever its table of values is cleared. */
typedef struct {
    ValueCacheEntry entries[1 << VALUE_CACHE_BITS];
} ValueCache;

/* Reads 16 bytes, however short the text. */
static inline ValueCacheKey value_cache_key(const char *text, size_t length, unsigned way) {
    assert(length <= LONGEST_CACHED_TEXT);
    const uint8_t *mask = first_bytes_mask(length);
    uint64_t last_byte = (uint64_t)(way << 5 | (length + 1)) << 56;
    return (ValueCacheKey){load_64(text) & load_64(mask),
                           (load_64(text + 8) & load_64(mask + 8)) | last_byte};
}

static inline ValueCacheEntry *value_cache_entry(ValueCache *value_cache, ValueCacheKey key) {
    uint64_t hash = key.low * 0x9e3779b97f4a7c15 + key.high * 0xbf58476d1ce4e5b9;
    return &value_cache->entries[hash >> (64 - VALUE_CACHE_BITS)];
}

/* Both words are compared with one branch: their XORs are 0 only if they are equal. */
static inline bool value_cache_holds(const ValueCacheEntry *entry, ValueCacheKey key) {
    return !((entry->key.low ^ key.low) | (entry->key.high ^ key.high));
}

#endif
