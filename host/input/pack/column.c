#include "input/pack/column.h"

enum { STRIDE = 512 };

const uint8_t *column_read(const uint8_t *at, const uint8_t *end, Column *column) {
    if (end - at < COLUMN_HEADER_SIZE)
        return NULL;
    *column = (Column){at + COLUMN_HEADER_SIZE, load_64(at), load_64(at + WORD), 0, at[2 * WORD]};
    if (column->width < 1 || column->width > WORD ||
        column->count > (size_t)(end - column->bytes) / column->width)
        return NULL;
    column->mask = load_64(first_bytes_mask(column->width));
    return column->bytes + column->count * column->width;
}

/* The usual width has a loop that the compiler can vectorise. */
bool column_is_below(const Column *column, uint64_t limit) {
    uint64_t most = 0;
    if (column->width == 1) {
        uint8_t most_byte = 0;
        for (uint64_t i = 0; i < column->count; i++)
            most_byte = MAX(most_byte, column->bytes[i]);
        most = most_byte;
    } else {
        for (uint64_t i = 0; i < column->count; i++)
            most = MAX(most, column_at(column, i) - column->base);
    }
    return !column->count || (column->base < limit && most < limit - column->base);
}

void word_write(uint64_t word, Text *to) {
    char bytes[WORD];
    store_64(bytes, word);
    text_append(to, bytes, sizeof bytes);
}

static void write_header(uint64_t count, uint64_t base, char width, Text *to) {
    word_write(count, to);
    word_write(base, to);
    text_append(to, &width, 1);
}

void column_write(const uint64_t *numbers, size_t count, Text *to) {
    uint64_t least = count ? numbers[0] : 0, most = least;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, numbers[i]);
        most = MAX(most, numbers[i]);
    }
    size_t width = 1;
    while (width < WORD && (most - least) >> 8 * width)
        width++;
    write_header(count, least, (char)width, to);
    char bytes[STRIDE * WORD];
    for (size_t done = 0; done < count; done += STRIDE) {
        size_t part = MIN(count - done, (size_t)STRIDE);
        for (size_t i = 0; i < part; i++)
            store_64(bytes + i * width, numbers[done + i] - least);
        text_append(to, bytes, part * width);
    }
}

void column_write_bytes(const Text *bytes, Text *to) {
    write_header(bytes->length, 0, 1, to);
    text_append(to, bytes->bytes, bytes->length);
    to->failed |= bytes->failed;
}
