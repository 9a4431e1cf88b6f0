/* The inner loops of the fast path (templates.c). A record's masked text is its text with all digits
 * made alike. These routines work on a stride of 128 bytes at a time, and have no other branch that
 * depends on the text.
 *
 * Each is written twice: portably, and for AVX2. The tests hold both to the general path, which uses
 * neither. */
#ifndef INPUT_TEXT_MASKED_TEXT_H
#define INPUT_TEXT_MASKED_TEXT_H

#include "input/bytes.h"

#include <stdbool.h>
#include <stddef.h>

enum { STRIDE = 128, LONGEST_TEMPLATE = 2 * STRIDE, NUMBER_LANES = 4, MOST_DIGITS = 8 };

/* Padded to the end of its last stride. The two sets of routines mask differently, so their results cannot
 * be mixed. */
typedef struct {
    uint8_t bytes[LONGEST_TEMPLATE];
} MaskedText;

/* Where four numbers stand in a record, one to a lane. Each is read, checked to be from `least` to `least
 * + spread`, and multiplied by its weight. */
typedef struct {
    uint64_t shifts[NUMBER_LANES]; /* 8 bits for each digit fewer than MOST_DIGITS */
    uint32_t least[NUMBER_LANES], spread[NUMBER_LANES], weights[NUMBER_LANES];
    uint8_t offsets[NUMBER_LANES];
} NumberLanes;

/* Each may read a stride past what it needs. */
typedef struct {
    /* The distance to the first closing brace, or STRIDE if that is less. */
    size_t (*find_brace)(const char *text);
    /* Masks the text, and returns a hash of the result, whose high bits are the best mixed. */
    uint64_t (*mask)(const char *text, size_t length, MaskedText *masked);
    bool (*are_equal)(const MaskedText *left, const MaskedText *right, size_t length);
    /* Sets each lane's product. False if a number is out of range. */
    bool (*read_numbers)(const char *text, const NumberLanes *lanes, uint32_t *products);
} TextRoutines;

#define GOLDEN_RATIO 0x9e3779b97f4a7c15U

/* ---- For any processor ---- */

typedef uint8_t Bytes16 __attribute__((vector_size(16)));

static inline size_t find_brace_portably(const char *text) {
    const char *brace = memchr(text, '}', STRIDE);
    return brace ? (size_t)(brace - text) : STRIDE;
}

static inline uint64_t mask_portably(const char *text, size_t length, MaskedText *masked) {
    uint64_t hash = 0;
    for (size_t at = 0; at < (length + STRIDE - 1) / STRIDE * STRIDE; at += sizeof(Bytes16)) {
        Bytes16 bytes, kept;
        memcpy(&bytes, text + at, sizeof bytes);
        memcpy(&kept, first_bytes_mask(length) + at, sizeof kept);
        /* A comparison gives all ones in each byte that is a digit. Clearing the low four bits of those
         * makes them '0', and `kept` zeroes what follows the record. */
        bytes &= kept & ~((Bytes16)(bytes - '0' <= 9) & 0xf);
        memcpy(masked->bytes + at, &bytes, sizeof bytes);
        hash = (hash + load_64(masked->bytes + at) + 3 * load_64(masked->bytes + at + 8)) * GOLDEN_RATIO;
    }
    return hash;
}

static inline bool are_equal_portably(const MaskedText *left, const MaskedText *right, size_t length) {
    return memcmp(left, right, length) == 0;
}

/* In the range check, a number below `least` wraps around to a large one. */
static inline bool read_numbers_portably(const char *text, const NumberLanes *lanes, uint32_t *products) {
    bool fits = true;
    for (size_t i = 0; i < NUMBER_LANES; i++) {
        uint32_t number = short_number_at(text + lanes->offsets[i], lanes->shifts[i]);
        fits &= number - lanes->least[i] <= lanes->spread[i];
        products[i] = number * lanes->weights[i];
    }
    return fits;
}

static const TextRoutines portable_routines = {find_brace_portably, mask_portably, are_equal_portably,
                                               read_numbers_portably};

/* ---- For AVX2 ---- */

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))

static inline bool has_avx2(void) { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"); }

AVX2 static inline __m256i load_256(const void *at) { return _mm256_loadu_si256(at); }
AVX2 static inline __m128i load_128(const void *at) { return _mm_loadu_si128(at); }

AVX2 static inline uint64_t braces_in_64(const char *text) {
    __m256i brace = _mm256_set1_epi8('}');
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load_256(text), brace)) |
           (uint64_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(load_256(text + 32), brace)) << 32;
}

AVX2 static inline size_t find_brace_with_avx2(const char *text) {
    size_t first = _tzcnt_u64(braces_in_64(text)), second = _tzcnt_u64(braces_in_64(text + 64));
    /* Each count is 64 if its half has no brace. So the mask adds `second` only if `first` is 64. */
    return first + (second & -(first / 64));
}

/* The addition moves the digits to the ten least signed bytes, so that one maximum makes them all alike
 * and leaves every other byte distinct. The hash is a dot product with random numbers. */
AVX2 static inline uint64_t mask_with_avx2(const char *text, size_t length, MaskedText *masked) {
    static const uint64_t factors[] = {
        0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f, 0xf88bb8a8724c81ec,
        0x1b39896a51a8749b, 0x53cb9f0c747ea2ea, 0x2c829abe1f4532e1, 0xc584133ac916ab3c,
        0x3ee5789041c98ac3, 0xf3b8488c368cb0a6, 0x657eecdd3cb13d09, 0xc2d326e0055bdef6,
        0x8621a03fe0bbdb7b, 0x8e1f7555983aa92f, 0xb54e0f1600cc4d19, 0x84bb3f97971d80ab};
    __m256i hash = _mm256_setzero_si256();
    size_t at = 0;
    do {
        for (size_t i = 0; i < STRIDE / sizeof hash; i++, at += sizeof hash) {
            __m256i bytes = _mm256_and_si256(load_256(text + at), load_256(first_bytes_mask(length) + at));
            __m256i moved = _mm256_add_epi8(bytes, _mm256_set1_epi8(0x80 - '0'));
            bytes = _mm256_max_epi8(moved, _mm256_set1_epi8(INT8_MIN + 9));
            _mm256_storeu_si256((void *)(masked->bytes + at), bytes);
            hash = _mm256_add_epi32(hash, _mm256_madd_epi16(bytes, load_256(factors + 4 * i)));
        }
    } while (at < length);
    __m128i half = _mm_add_epi64(_mm256_castsi256_si128(hash), _mm256_extracti128_si256(hash, 1));
    return ((uint64_t)_mm_cvtsi128_si64(half) + (uint64_t)_mm_extract_epi64(half, 1)) * GOLDEN_RATIO;
}

AVX2 static inline bool are_equal_with_avx2(const MaskedText *left, const MaskedText *right, size_t length) {
    __m256i different = _mm256_setzero_si256();
    size_t at = 0;
    do {
        for (size_t i = 0; i < STRIDE / sizeof different; i++, at += sizeof different)
            different |= load_256(left->bytes + at) ^ load_256(right->bytes + at);
    } while (at < length);
    return _mm256_testz_si256(different, different);
}

/* As read_numbers_portably, with all four lanes at once. max(x, spread) equals `spread` only if x is in
 * range, so `excess` is zero only if all four are. */
AVX2 static inline bool read_numbers_with_avx2(const char *text, const NumberLanes *lanes,
                                               uint32_t *products) {
    const uint8_t *at = lanes->offsets;
    __m256i digits = _mm256_setr_epi64x((int64_t)load_64(text + at[0]), (int64_t)load_64(text + at[1]),
                                        (int64_t)load_64(text + at[2]), (int64_t)load_64(text + at[3]));
    digits = _mm256_sllv_epi64(digits, load_256(lanes->shifts)) & _mm256_set1_epi8(0xf);
    __m256i twos = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    __m256i fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100));
    __m128i packed = _mm_packus_epi32(_mm256_castsi256_si128(fours), _mm256_extracti128_si256(fours, 1));
    __m128i numbers = _mm_madd_epi16(packed, _mm_set1_epi32(1 << 16 | 10000));
    _mm_storeu_si128((void *)products, _mm_mullo_epi32(numbers, load_128(lanes->weights)));
    __m128i spread = load_128(lanes->spread);
    __m128i excess = _mm_max_epu32(_mm_sub_epi32(numbers, load_128(lanes->least)), spread) ^ spread;
    return _mm_testz_si128(excess, excess);
}

static const TextRoutines avx2_routines = {find_brace_with_avx2, mask_with_avx2, are_equal_with_avx2,
                                           read_numbers_with_avx2};
#endif

#endif
