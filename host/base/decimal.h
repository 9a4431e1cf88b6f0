/* Decimal digits, without the locale or printf, which would be most of the cost of millions of records. */
#ifndef BASE_DECIMAL_H
#define BASE_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

static inline const char *after_digits(const char *at, const char *end) {
    while (at < end && is_digit(*at))
        at++;
    return at;
}

typedef struct {
    char digits[sizeof "18446744073709551615" - 1];
    size_t length;
} Decimal;

/* Returns the first of `decimal->length` digits, which are not terminated. */
static inline const char *decimal_digits(Decimal *decimal, uint64_t number) {
    char *end = decimal->digits + sizeof decimal->digits, *first = end;
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    decimal->length = (size_t)(end - first);
    return first;
}

#endif
