#include "input/edn/scalars.h"

#include "base/decimal.h"
#include "input/unicode.h"

#include <string.h>

enum { NATURAL_DIGITS = 9, UNIT_DIGITS = 4, OCTAL_DIGITS = 3 };

static bool is_word(const char *at, size_t length, const char *word) {
    return length == strlen(word) && memcmp(at, word, length) == 0;
}

static Value number(Edn *edn, const char *at, size_t length) {
    if (length <= NATURAL_DIGITS && (*at != '0' || length == 1)) {
        uint32_t natural = 0;
        size_t i = 0;
        for (; i < length && is_digit(at[i]); i++)
            natural = 10 * natural + (uint32_t)(at[i] - '0');
        if (i == length)
            return value_natural(natural);
    }
    Value value;
    if (!value_of_numeral(edn->values, at, length, &value))
        return edn_fail(edn, EDN_MALFORMED, "a number is malformed, or longer than 4096 characters");
    return edn_check_memory(edn, value);
}

static bool starts_number(const char *at, size_t length) {
    return is_digit(*at) || (length > 1 && (*at == '-' || *at == '+') && is_digit(at[1]));
}

bool edn_is_symbol(const char *at, size_t length) {
    return length && !starts_number(at, length) && !strchr(":#\\", *at) && !is_word(at, length, "nil") &&
           !is_word(at, length, "true") && !is_word(at, length, "false");
}

Value edn_token(Edn *edn, const char *at, const char *end) {
    size_t length = (size_t)(end - at);
    if (starts_number(at, length))
        return number(edn, at, length);
    if (*at == ':')
        return edn_check_memory(edn, value_of_text(edn->values, KIND_KEYWORD, at + 1, length - 1));
    if (is_word(at, length, "nil"))
        return VALUE_NIL;
    if (is_word(at, length, "true"))
        return VALUE_TRUE;
    if (is_word(at, length, "false"))
        return VALUE_FALSE;
    return edn_check_memory(edn, value_of_text(edn->values, KIND_ATOM, at, length));
}

/* Returns how many digits it read. */
static size_t read_unit(const char *at, const char *end, size_t most, unsigned radix, uint32_t *unit) {
    static const char digits[] = "0123456789abcdef";
    size_t count = 0;
    for (*unit = 0; count < most && at + count < end; count++) {
        const char *digit = memchr(digits, at[count] >= 'A' ? at[count] | ('a' - 'A') : at[count], radix);
        if (!digit)
            break;
        *unit = *unit * radix + (uint32_t)(digit - digits);
    }
    return count;
}

/* Appends what follows a backslash. Returns the text after that, or NULL. */
static const char *unescape(const char *at, const char *end, Text *text) {
    static const char letters[] = "\"\\/ntrbf", meanings[] = "\"\\/\n\t\r\b\f";
    const char *letter = memchr(letters, *at, sizeof letters - 1);
    if (letter) {
        text_append(text, &meanings[letter - letters], 1);
        return at + 1;
    }
    uint32_t unit;
    bool is_hex = *at == 'u';
    size_t count = read_unit(at + is_hex, end, is_hex ? UNIT_DIGITS : OCTAL_DIGITS, is_hex ? 16 : 8, &unit);
    if (count < (is_hex ? UNIT_DIGITS : 1))
        return NULL;
    unicode_append(text, unit);
    return at + is_hex + count;
}

static Value from_scratch(Edn *edn, ValueKind kind) {
    const Text *text = &edn->scratch;
    return edn_check_memory(
        edn, text->failed ? VALUE_ABSENT : value_of_text(edn->values, kind, text_string(text), text->length));
}

Value edn_string(Edn *edn, const char *at, const char *end) {
    text_clear(&edn->scratch);
    for (const char *slash; (slash = memchr(at, '\\', (size_t)(end - at)));) {
        text_append(&edn->scratch, at, (size_t)(slash - at));
        if (!(at = unescape(slash + 1, end, &edn->scratch)))
            return edn_fail(edn, EDN_MALFORMED, "a string has an unknown escape");
    }
    text_append(&edn->scratch, at, (size_t)(end - at));
    return from_scratch(edn, KIND_STRING);
}

void edn_spell_character(Text *text, uint32_t unit) {
    static const char named[] = "\n \t\r\b\f";
    static const char *const names[] = {"newline", "space", "tab", "return", "backspace", "formfeed"};
    const char *name = unit <= ' ' ? memchr(named, (int)unit, sizeof named - 1) : NULL;
    text_add(text, "\\");
    if (name)
        text_add(text, names[name - named]);
    else if (unit < ' ')
        text_format(text, "u%04x", unit);
    else
        unicode_append(text, unit);
}

Value edn_character(Edn *edn, const char *at, const char *end) {
    size_t length = (size_t)(end - at);
    uint32_t unit = (uint8_t)*at;
    bool is_unit = length == 1 && unit < 0x80;
    if (length > 1 && (*at == 'u' || *at == 'o'))
        is_unit = read_unit(at + 1, end, UNIT_DIGITS, *at == 'u' ? 16 : 8, &unit) == length - 1;
    text_clear(&edn->scratch);
    if (is_unit)
        edn_spell_character(&edn->scratch, unit);
    else
        text_append(&edn->scratch, at - 1, length + 1);
    return from_scratch(edn, KIND_ATOM);
}
