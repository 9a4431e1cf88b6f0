#include "input/text/timestamps.h"

#include "base/decimal.h"
#include "history/instant.h"

#include <stdlib.h>

enum { LONGEST_TIME = 63 };

/* Adds the digits to the time, where `places` of them come before the point. False if it would not fit. */
static bool add_digits(const char *at, const char *end, long places, uint64_t *whole, uint64_t *fraction) {
    uint64_t weight = TIMESTAMP_UNIT;
    for (long zeros = -places; zeros > 0 && weight; zeros--)
        weight /= 10;
    for (; at < end || places > 0; places--) {
        at += *at == '.';
        unsigned digit = at < end ? (unsigned)(*at++ - '0') : 0;
        if (places <= 0)
            *fraction += digit * (weight /= 10);
        else if (__builtin_mul_overflow(*whole, 10, whole) || __builtin_add_overflow(*whole, digit, whole))
            return false;
    }
    return true;
}

/* The digits are used as they are, since a double would round them. */
static Timestamp read_number(const char *text, const char *text_end) {
    bool is_negative = *text == '-';
    const char *digits = text + is_negative, *point = after_digits(digits, text_end);
    const char *end = *point == '.' && is_digit(point[1]) ? after_digits(point + 1, text_end) : point,
               *rest = end;
    long exponent = 0;
    if ((*end == 'e' || *end == 'E') && is_digit(end[1 + (end[1] == '+' || end[1] == '-')]))
        exponent = strtol(end + 1, (char **)&rest, 10);
    uint64_t whole = 0, fraction = 0;
    if (point == digits || *rest || exponent > LONGEST_TIME || exponent < -LONGEST_TIME ||
        !add_digits(digits, end, point - digits + exponent, &whole, &fraction) ||
        whole > (uint64_t)INT64_MAX + (is_negative && !fraction))
        return NO_TIMESTAMP;
    if (!is_negative)
        return (Timestamp){(int64_t)whole, fraction};
    return (Timestamp){(int64_t)(-whole - (fraction > 0)), fraction ? TIMESTAMP_UNIT - fraction : 0};
}

/* A date alone is not enough, since it would make a whole day's operations overlap. */
bool timestamp_is_date(const char *at, const char *end) {
    at += at < end && *at == '"';
    return (size_t)(end - at) >= strlen("2020-01-02T03:04:05") && at[strlen("2020")] == '-';
}

Timestamp timestamp_read(const char *at, const char *end) {
    if (end - at >= 2 && *at == '"' && end[-1] == '"')
        at++, end--;
    size_t length = (size_t)(end - at);
    if (!length || length > LONGEST_TIME || memchr(at, '\0', length))
        return NO_TIMESTAMP;
    char text[LONGEST_TIME + 1];
    memcpy(text, at, length);
    text[length] = '\0';
    return timestamp_is_date(at, end) ? instant_read(text, text + length) : read_number(text, text + length);
}
