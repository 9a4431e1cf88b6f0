/* A column holds numbers as offsets from the least of them, all of one width in bytes. */
#ifndef INPUT_PACK_COLUMN_H
#define INPUT_PACK_COLUMN_H

#include "input/bytes.h"
#include "input/pack/format.h"

#include <assert.h>

typedef struct {
    const uint8_t *bytes; /* at least 8 bytes can be read from any row */
    uint64_t count, base, mask;
    size_t width;
} Column;

static inline uint64_t column_at(const Column *column, uint64_t index) {
    assert(index < column->count);
    return column->base + (load_64(column->bytes + index * column->width) & column->mask);
}

bool column_is_below(const Column *column, uint64_t limit); /* whether every number is */

/* Returns what follows the column, or NULL if it does not fit. */
const uint8_t *column_read(const uint8_t *at, const uint8_t *end, Column *column);

void column_write(const uint64_t *numbers, size_t count, Text *to);
void column_write_bytes(const Text *bytes, Text *to);
void word_write(uint64_t word, Text *to);

#endif
