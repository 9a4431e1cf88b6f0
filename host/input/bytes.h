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

/* Converts up to eight digits in one 64-bit word; `shift` is 8 bits for each digit fewer. The first digit is
 * in the lowest byte, so the shift drops what follows the number and gives it leading zeros. The AND turns
 * characters into digits. Each multiplication then adds 10, 100 or 10,000 times a part to the part after it,
 * which joins them in twos, fours and eights. */
static inline uint32_t short_number_at(const char *at, uint64_t shift) {
    uint64_t digits = load_64(at) << shift & 0x0f0f0f0f0f0f0f0f;
    digits = (digits * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
    digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
    return (uint32_t)((digits * (UINT64_C(10000) << 32 | 1)) >> 32);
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
