/* Reads the times in records. */
#ifndef INPUT_TEXT_TIMESTAMPS_H
#define INPUT_TEXT_TIMESTAMPS_H

#include "history/timestamp.h"
#include "input/bytes.h"

/* The text is a decimal number or a time such as 2020-01-02T03:04:05.678Z, in quotes or not. NO_TIMESTAMP if
 * it is neither, or does not fit. */
Timestamp timestamp_read(const char *at, const char *end);

/* For a text of 1 to 19 digits, after which 7 more bytes can be read. It gives what timestamp_read does. The
 * digits are converted eight at a time, as masked_text.h explains. */
enum { MOST_TIMESTAMP_DIGITS = 19 };

static inline Timestamp timestamp_of_digits(const char *at, size_t length) {
    uint64_t number = 0;
    for (size_t count = (length - 1) % 8 + 1; length; at += count, length -= count, count = 8) {
        uint64_t digits = load_64(at) << 8 * (8 - count) & 0x0f0f0f0f0f0f0f0f;
        digits = (digits * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
        digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
        number = number * 100000000 + ((digits * (UINT64_C(10000) << 32 | 1)) >> 32);
    }
    return number <= INT64_MAX ? (Timestamp){(int64_t)number, 0} : NO_TIMESTAMP;
}

#endif
