/* Little-endian words at any address. */
#ifndef INPUT_BYTES_H
#define INPUT_BYTES_H

#include <assert.h>
#include <endian.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t load_64(const void *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

static inline void store_64(void *at, uint64_t word) {
    word = htole64(word);
    memcpy(at, &word, sizeof word);
}

enum { LONGEST_MASK = 256 };
extern const uint8_t ones_then_zeros[2 * LONGEST_MASK];

/* Points at LONGEST_MASK bytes, of which the first `count` are all ones and the rest zeros. ANDing a text
 * with them keeps its first `count` bytes, with no branch on the length. */
static inline const uint8_t *first_bytes_mask(size_t count) {
    assert(count <= LONGEST_MASK);
    return ones_then_zeros + LONGEST_MASK - count;
}

static inline uint64_t count_lines(const char *at, const char *end) {
    uint64_t count = 0;
    for (; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        count++;
    return count;
}

#endif
