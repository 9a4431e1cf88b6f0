/* Two bitmaps over a text, made with vector instructions, from which the length of a value is one count of
 * trailing zeros. */
#ifndef INPUT_EDN_MARKS_H
#define INPUT_EDN_MARKS_H

#include "input/bytes.h"

#include <stddef.h>

enum { MARK_BLOCK = 64, FARTHEST_MARK = 56 };

/* For each block of text, sets one little-endian word of each bitmap, and reads one byte past the last block.
 *   stops: bytes other than letters, digits and -./: (so what comes before a stop is part of one token)
 *   ends:  a comma, a closing brace, a newline, or a space before a colon (where a value most likely ends) */
typedef void Marker(const char *text, size_t blocks, uint8_t *stops, uint8_t *ends);

/* Those that this processor can run, the fastest first; NULL past the last. */
Marker *marker_at(size_t index);

/* The distance from `offset` to the next mark, or FARTHEST_MARK if that is less. */
static inline size_t next_mark(const uint8_t *bitmap, size_t offset) {
    return (size_t)__builtin_ctzll(load_64(bitmap + offset / 8) >> offset % 8 | 1ULL << FARTHEST_MARK);
}

#endif
