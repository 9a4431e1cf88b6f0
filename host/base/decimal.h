/* Formats a number without printf, which would be most of the cost of writing millions of result lines. */
#ifndef BASE_DECIMAL_H
#define BASE_DECIMAL_H

#include <stddef.h>
#include <stdint.h>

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
