#include "input/text/timestamps.h"

#include <stdlib.h>
#include <time.h>

enum { LONGEST_TIME = 63 };

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static const char *skip_digits(const char *at) {
    while (is_digit(*at))
        at++;
    return at;
}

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
static Timestamp read_number(const char *text) {
    bool is_negative = *text == '-';
    const char *digits = text + is_negative, *point = skip_digits(digits);
    const char *end = *point == '.' && is_digit(point[1]) ? skip_digits(point + 1) : point, *rest = end;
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

/* Seconds since 1970. A time with no zone is taken as UTC, since only the order of times matters. */
static Timestamp read_date(const char *text) {
    struct tm date = {0}, zone = {0};
    const char *rest = strptime(text, "%Y-%m-%d", &date);
    rest = rest && (*rest == 'T' || *rest == ' ') ? strptime(rest + 1, "%H:%M:%S", &date) : NULL;
    if (!rest)
        return NO_TIMESTAMP;
    uint64_t whole = 0, fraction = 0;
    const char *end = *rest == '.' && is_digit(rest[1]) ? skip_digits(rest + 1) : rest;
    add_digits(rest, end, 0, &whole, &fraction);
    if (*end && (!(end = strptime(end, "%z", &zone)) || *end))
        return NO_TIMESTAMP;
    return (Timestamp){timegm(&date) - zone.tm_gmtoff, fraction};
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
    Timestamp time = read_number(text);
    return is_timestamp(time) ? time : read_date(text);
}
