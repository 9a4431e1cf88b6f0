#include "input/text/timestamps.h"

#include <stdlib.h>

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

/* Whether the text starts like the pattern, in which 0 is any digit. If so, the pattern's numbers are
 * read. */
static bool read_pattern(const char *text, const char *pattern, int *numbers) {
    for (*numbers = 0; *pattern; text++, pattern++) {
        if (*pattern == '0' ? !is_digit(*text) : *text != *pattern && (*pattern != 'T' || *text != ' '))
            return false;
        if (*pattern == '0')
            *numbers = 10 * *numbers + (*text - '0');
        else
            *++numbers = 0;
    }
    return true;
}

/* From a day long before the year 0. Years are counted from March, so that a leap day is the last of its
 * year, and then every five months have 153 days. */
static int64_t day_number(int year, int month, int day) {
    int64_t years = year + 400 - (month <= 2), months = (month + 9) % 12;
    return 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day;
}

/* RFC 3339, as seconds since 1970. A time with no zone is taken as UTC, since only the order of times
 * matters. strptime and timegm would take longer than all the rest of a record. */
static Timestamp read_date(const char *text) {
    static const char pattern[] = "0000-00-00T00:00:00";
    enum { YEAR, MONTH, DAY, HOUR, MINUTE, SECOND, PARTS };
    int parts[PARTS], zone[2] = {0};
    if (!read_pattern(text, pattern, parts) || parts[MONTH] < 1 || parts[MONTH] > 12)
        return NO_TIMESTAMP;
    uint64_t whole = 0, fraction = 0;
    const char *point = text + strlen(pattern),
               *rest = *point == '.' && is_digit(point[1]) ? skip_digits(point + 1) : point;
    add_digits(point, rest, 0, &whole, &fraction);
    bool has_offset = (*rest == '+' || *rest == '-') && read_pattern(rest + 1, "00:00", zone);
    if (rest[has_offset ? strlen("+00:00") : *rest == 'Z'])
        return NO_TIMESTAMP;
    int64_t days = day_number(parts[YEAR], parts[MONTH], parts[DAY]) - day_number(1970, 1, 1);
    int offset = (*rest == '-' ? -1 : 1) * (60 * zone[0] + zone[1]);
    return (Timestamp){60 * (60 * (24 * days + parts[HOUR]) + parts[MINUTE] - offset) + parts[SECOND],
                       fraction};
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
    Timestamp time = read_date(text);
    return is_timestamp(time) ? time : read_number(text);
}
