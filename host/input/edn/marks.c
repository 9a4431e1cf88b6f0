#include "input/edn/marks.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Each works on a vector of bytes of any width, and gives all ones in the bytes that it picks. */
#define IN_TOKEN(bytes) (((bytes) - '-' <= ':' - '-') | (((bytes) | ('a' - 'A')) - 'a' <= 'z' - 'a'))
#define ENDS_VALUE(bytes, following)                                                                         \
    (((bytes) == ',') | ((bytes) == '}') | ((bytes) == '\n') | (((bytes) == ' ') & ((following) == ':')))

typedef uint8_t Bytes16 __attribute__((vector_size(16)));

/* The product gathers one bit of each of eight bytes in its top byte. */
static void store_bits(uint8_t *bitmap, Bytes16 picked) {
    for (size_t half = 0; half < 2; half++)
        bitmap[half] =
            (uint8_t)((load_64((const char *)&picked + 8 * half) & 0x8040201008040201) * 0x0101010101010101 >>
                      56);
}

static void mark_portably(const char *text, size_t blocks, uint8_t *stops, uint8_t *ends) {
    for (size_t at = 0; at < blocks * MARK_BLOCK; at += sizeof(Bytes16)) {
        Bytes16 bytes, following;
        memcpy(&bytes, text + at, sizeof bytes);
        memcpy(&following, text + at + 1, sizeof following);
        store_bits(stops + at / 8, (Bytes16)~IN_TOKEN(bytes));
        store_bits(ends + at / 8, (Bytes16)ENDS_VALUE(bytes, following));
    }
}

#ifdef __x86_64__
typedef uint8_t Bytes32 __attribute__((vector_size(32)));

__attribute__((target("avx2"))) static void mark_with_avx2(const char *text, size_t blocks, uint8_t *stops,
                                                           uint8_t *ends) {
    for (size_t at = 0; at < blocks * MARK_BLOCK; at += sizeof(Bytes32)) {
        Bytes32 bytes, following;
        memcpy(&bytes, text + at, sizeof bytes);
        memcpy(&following, text + at + 1, sizeof following);
        int stop_bits = ~_mm256_movemask_epi8((__m256i)IN_TOKEN(bytes));
        int end_bits = _mm256_movemask_epi8((__m256i)ENDS_VALUE(bytes, following));
        memcpy(stops + at / 8, &stop_bits, sizeof stop_bits);
        memcpy(ends + at / 8, &end_bits, sizeof end_bits);
    }
}
#endif

Marker *marker_at(size_t index) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && index-- == 0)
        return mark_with_avx2;
#endif
    return index == 0 ? mark_portably : NULL;
}
