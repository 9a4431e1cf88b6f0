/* Reads the times in records. */
#ifndef INPUT_TEXT_TIMESTAMPS_H
#define INPUT_TEXT_TIMESTAMPS_H

#include "history/timestamp.h"
#include "input/bytes.h"

/* The text is a decimal number or a time such as 2020-01-02T03:04:05.678Z, in quotes or not. NO_TIMESTAMP if
 * it is neither, or does not fit. */
Timestamp timestamp_read(const char *at, const char *end);
/* Whether such a text is of the second kind. */
bool timestamp_is_date(const char *at, const char *end);

enum { MOST_TIMESTAMP_DIGITS = 19, TIMESTAMP_PLACES = 18 };

static inline uint64_t number_of_digits(const char *at, size_t length) {
    uint64_t number = 0;
    for (size_t count = (length - 1) % 8 + 1; length; at += count, length -= count, count = 8)
        number = number * 100000000 + short_number_at(at, 8 * (8 - count));
    return number;
}

/* Gives what timestamp_read does, for a text of digits that may have a point after the first `whole_digits`.
 * There must be no more on each side than the constants above, and it reads 7 bytes past the text. */
static inline Timestamp timestamp_of_decimal(const char *at, size_t whole_digits, size_t length) {
    uint64_t whole = number_of_digits(at, whole_digits), fraction = 0;
    if (length > whole_digits) {
        size_t places = length - whole_digits - 1;
        for (fraction = number_of_digits(at + whole_digits + 1, places); places < TIMESTAMP_PLACES; places++)
            fraction *= 10;
    }
    return whole <= INT64_MAX ? (Timestamp){(int64_t)whole, fraction} : NO_TIMESTAMP;
}

#endif
