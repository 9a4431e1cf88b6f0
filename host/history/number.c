/* Reads Clojure's numerals, and gives equal numbers the same Value. Clojure has three families that never
 * equal one another: integers and ratios, floats, and decimals (1.5M). Within a family, size and spelling
 * make no difference. A number that is not a 64-bit integer becomes an atom, whose text is one canonical
 * spelling. */
#include "base/array.h"
#include "history/value.h"

#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NUMERAL = 4096, LARGEST_RADIX = 36, LARGEST_EXPONENT = 999999999, LONGEST_FLOAT = 32 };

typedef struct {
    const char *at, *end;
    bool negative;
} Numeral;

static unsigned digit_value(char c) {
    if (c >= '0' && c <= '9')
        return (unsigned)(c - '0');
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'z' ? (unsigned)(c - 'a') + 10 : LARGEST_RADIX;
}

static const char *skip_digits(const char *at, const char *end, unsigned radix) {
    while (at < end && digit_value(*at) < radix)
        at++;
    return at;
}

static bool are_digits(const char *at, const char *end, unsigned radix) {
    return at < end && skip_digits(at, end, radix) == end;
}

/* False if the digits pass 64 bits. */
static bool to_word(const char *at, const char *end, unsigned radix, uint64_t *word) {
    for (*word = 0; at < end; at++)
        if (__builtin_mul_overflow(*word, radix, word) ||
            __builtin_add_overflow(*word, digit_value(*at), word))
            return false;
    return true;
}

static Value atom(Values *values, Text *text) {
    Value value = text->failed ? VALUE_ABSENT : value_of_text(values, KIND_ATOM, text->bytes, text->length);
    text_free(text);
    return value;
}

static Value signed_word(Values *values, bool negative, uint64_t word) {
    if (word <= (uint64_t)INT64_MAX + negative)
        return value_integer(values, (int64_t)(negative ? -word : word));
    Text text = {0};
    text_format(&text, "%s%" PRIu64 "N", negative ? "-" : "", word);
    return atom(values, &text);
}

static Value integer(Values *values, Numeral numeral, unsigned radix) {
    uint64_t word;
    if (to_word(numeral.at, numeral.end, radix, &word))
        return signed_word(values, numeral.negative, word);
    uint8_t decimal[2 * LONGEST_NUMERAL]; /* least digit first; 36 is less than 10 squared */
    size_t count = 0;
    for (const char *at = numeral.at; at < numeral.end; at++) {
        unsigned carry = digit_value(*at);
        size_t i = 0;
        for (; i < count || carry; i++, carry /= 10) {
            carry += i < count ? decimal[i] * radix : 0;
            decimal[i] = (uint8_t)(carry % 10);
        }
        count = i;
    }
    Text text = {0};
    text_add(&text, numeral.negative ? "-" : "");
    while (count--)
        text_append(&text, &"0123456789"[decimal[count]], 1);
    text_add(&text, "N");
    return atom(values, &text);
}

static bool read_integer(Values *values, Numeral numeral, Value *value) {
    const char *mark = skip_digits(numeral.at, numeral.end, 10);
    uint64_t radix = 10;
    if (mark < numeral.end && (*mark == 'r' || *mark == 'R')) {
        if (!to_word(numeral.at, mark, 10, &radix) || radix < 2 || radix > LARGEST_RADIX)
            return false;
        numeral.at = mark + 1;
    } else {
        numeral.end -= numeral.end[-1] == 'N';
        if (*numeral.at == '0' && numeral.end - numeral.at > 1) {
            radix = numeral.at[1] == 'x' || numeral.at[1] == 'X' ? 16 : 8;
            numeral.at += radix == 16 ? 2 : 1;
        }
    }
    if (!are_digits(numeral.at, numeral.end, (unsigned)radix))
        return false;
    *value = integer(values, numeral, (unsigned)radix);
    return true;
}

/* Clojure prints ratios in lowest terms, so those too large to reduce here are taken as they come. */
static bool read_ratio(Values *values, Numeral numeral, const char *slash, Value *value) {
    if (!are_digits(slash + 1, numeral.end, 10))
        return false;
    Text text = {0};
    uint64_t above, below;
    if (to_word(numeral.at, slash, 10, &above) && to_word(slash + 1, numeral.end, 10, &below)) {
        if (!below)
            return false;
        uint64_t divisor = below;
        for (uint64_t rest = above % below; rest;) {
            uint64_t next = divisor % rest;
            divisor = rest;
            rest = next;
        }
        if (below == divisor) {
            *value = signed_word(values, numeral.negative, above / divisor);
            return true;
        }
        text_format(&text, "%s%" PRIu64 "/%" PRIu64, numeral.negative ? "-" : "", above / divisor,
                    below / divisor);
    } else {
        text_format(&text, "%s%.*s", numeral.negative ? "-" : "", (int)(numeral.end - numeral.at),
                    numeral.at);
    }
    *value = atom(values, &text);
    return true;
}

/* The digits have no zero at either end. */
static Value decimal(Values *values, bool negative, const char *digits, int count, long exponent) {
    Text text = {0};
    const char *sign = negative ? "-" : "";
    if (!count)
        text_add(&text, "0M");
    else if (exponent < 0 && -exponent < count)
        text_format(&text, "%s%.*s.%.*sM", sign, count + (int)exponent, digits, (int)-exponent,
                    digits + count + exponent);
    else if (exponent)
        text_format(&text, "%s%.*sE%ldM", sign, count, digits, exponent);
    else
        text_format(&text, "%s%.*sM", sign, count, digits);
    return atom(values, &text);
}

static bool read_exponent(const char *at, const char *end, long *exponent) {
    *exponent = 0;
    if (at == end)
        return true;
    if ((*at != 'e' && *at != 'E') || ++at == end)
        return false;
    bool negative = *at == '-';
    at += negative || *at == '+';
    uint64_t size;
    if (!are_digits(at, end, 10) || !to_word(at, end, 10, &size) || size > LARGEST_EXPONENT)
        return false;
    *exponent = negative ? -(long)size : (long)size;
    return true;
}

static bool read_real(Values *values, Numeral numeral, Value *value) {
    bool is_decimal = numeral.end[-1] == 'M';
    const char *end = numeral.end - is_decimal, *point = skip_digits(numeral.at, end, 10);
    const char *last = point < end && *point == '.' ? skip_digits(point + 1, end, 10) : point;
    long exponent;
    if (!read_exponent(last, end, &exponent))
        return false;
    char digits[LONGEST_NUMERAL + LONGEST_FLOAT];
    int count = 0;
    for (const char *at = numeral.at; at < last; at++) {
        exponent -= at > point;
        if (at != point && (count || *at != '0'))
            digits[count++] = *at;
    }
    for (; count && digits[count - 1] == '0'; count--)
        exponent++;
    if (is_decimal) {
        *value = decimal(values, numeral.negative, digits, count, exponent);
        return true;
    }
    /* With no decimal point, the text means the same in every locale. */
    snprintf(digits + count, LONGEST_FLOAT, "e%ld", exponent);
    double size = count ? strtod(digits, NULL) : 0;
    *value = value_of_double(values, numeral.negative ? -size : size);
    return true;
}

bool value_of_numeral(Values *values, const char *text, size_t length, Value *value) {
    if (!length || length > LONGEST_NUMERAL)
        return false;
    Numeral numeral = {text + (*text == '-' || *text == '+'), text + length, *text == '-'};
    const char *mark = skip_digits(numeral.at, numeral.end, 10);
    if (mark == numeral.at)
        return false;
    if (mark < numeral.end && *mark == '/')
        return read_ratio(values, numeral, mark, value);
    if (mark < numeral.end && (*mark == '.' || *mark == 'e' || *mark == 'E' || *mark == 'M'))
        return read_real(values, numeral, value);
    return read_integer(values, numeral, value);
}

Value value_of_double(Values *values, double number) {
    Text text = {0};
    if (!isfinite(number)) {
        text_add(&text, isnan(number) ? "##NaN" : number > 0 ? "##Inf" : "##-Inf");
        return atom(values, &text);
    }
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return VALUE_ABSENT;
    locale_t before = uselocale(plain);
    char digits[LONGEST_FLOAT];
    for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, number == 0 ? 0 : number); /* -0.0 equals 0.0 */
        if (strtod(digits, NULL) == number)
            break;
    }
    uselocale(before);
    freelocale(plain);
    text_format(&text, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
    return atom(values, &text);
}
