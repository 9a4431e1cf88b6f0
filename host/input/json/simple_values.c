/* The fast path for the values that histories are made of, which Jansson takes ten times as long over. It
 * gives what Jansson would, and leaves anything unusual to it. The tests and the fuzzer compare the two. */
#include "base/decimal.h"
#include "base/utf8.h"
#include "input/json/members.h"
#include "input/json/values.h"

enum { DEEPEST_SIMPLE = 8, LONGEST_NATURAL = 9 };

/* Where a value stands in a transaction, which is [step ...] or [key [step ...]]. */
typedef enum { PART_PLAIN, PART_NAME, PART_STEP, PART_STEPS, PART_KEYED } Part;

static char peek(Edn *edn) {
    edn->at = json_skip_space(edn->at, edn->end);
    return edn->at < edn->end ? *edn->at : '\0';
}

static bool take(Edn *edn, const char *word) {
    size_t length = strlen(word);
    bool is_there = (size_t)(edn->end - edn->at) >= length && memcmp(edn->at, word, length) == 0;
    edn->at += is_there ? length : 0;
    return is_there;
}

/* Passes characters that stand for themselves. A quote or a NUL ends the text, so none runs past it. */
static const char *pass_characters(const char *at, const char *end) {
    uint32_t code;
    for (size_t length; at < end && (unsigned char)*at >= ' ' && *at != '"' && *at != '\\'; at += length)
        if (!(length = utf8_decode((const unsigned char *)at, &code)))
            break;
    return at;
}

static Value read_string(Edn *edn, bool is_keyword) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *start = edn->at + 1, *at = pass_characters(start, edn->end), *letter;
    Text *text = &edn->scratch;
    text_clear(text);
    while (!is_keyword && edn->end - at > 1 && *at == '\\' &&
           (letter = at[1] ? strchr(letters, at[1]) : NULL)) {
        text_append(text, start, (size_t)(at - start));
        text_append(text, &meanings[letter - letters], 1);
        at = pass_characters(start = at + 2, edn->end);
    }
    if (at == edn->end || *at != '"')
        return VALUE_ABSENT;
    edn->at = at + 1;
    size_t length = (size_t)(at - start);
    if (is_keyword)
        return json_keyword(edn, start, length);
    if (text->length) {
        text_append(text, start, length);
        start = text->bytes;
        length = text->length;
    }
    return json_checked(edn,
                        text->failed ? VALUE_ABSENT : value_of_text(edn->values, KIND_STRING, start, length));
}

static Value read_number(Edn *edn) {
    const char *start = edn->at, *digits = start + (*start == '-'), *at = digits;
    uint32_t number = 0;
    for (; at < edn->end && is_digit(*at); at++)
        number = 10 * number + (uint32_t)(*at - '0');
    if (at == digits || (*digits == '0' && at > digits + 1))
        return VALUE_ABSENT;
    edn->at = edn->end - at > 1 && *at == '.' && is_digit(at[1]) ? after_digits(at + 1, edn->end) : at;
    if (start == digits && edn->at == at && at - digits <= LONGEST_NATURAL)
        return value_natural(number);
    Value value;
    return value_of_numeral(edn->values, start, (size_t)(edn->at - start), &value) ? json_checked(edn, value)
                                                                                   : VALUE_ABSENT;
}

static Value read_part(Edn *edn, Part part, unsigned depth);

static Value read_array(Edn *edn, Part part, unsigned depth) {
    static const Part heads[] = {
        [PART_STEP] = PART_NAME, [PART_STEPS] = PART_STEP, [PART_KEYED] = PART_PLAIN};
    static const Part tails[] = {[PART_STEPS] = PART_STEP, [PART_KEYED] = PART_STEPS};
    size_t first = edn->items.count;
    edn->at++;
    for (Part next = heads[part];
         edn->items.count > first ? peek(edn) == ',' && take(edn, ",") : peek(edn) != ']'; next = tails[part])
        if (!json_push(edn, read_part(edn, next, depth + 1)))
            return VALUE_ABSENT;
    size_t count = edn->items.count - first;
    bool has_shape = part == PART_KEYED ? count == 2 : part != PART_STEP || count;
    return has_shape && take(edn, "]") ? json_pop(edn, KIND_VECTOR, first) : VALUE_ABSENT;
}

static Value read_object(Edn *edn, unsigned depth) {
    size_t first = edn->items.count;
    edn->at++;
    while (edn->items.count > first ? peek(edn) == ',' && take(edn, ",") : peek(edn) != '}')
        if (peek(edn) != '"' || !json_push(edn, read_string(edn, false)) || peek(edn) != ':' ||
            !take(edn, ":") || !json_push(edn, read_part(edn, PART_PLAIN, depth + 1)))
            return VALUE_ABSENT;
    size_t count = edn->items.count - first;
    Value map = take(edn, "}") ? json_pop(edn, KIND_MAP, first) : VALUE_ABSENT;
    /* A map is shorter than its text if that repeats a key, which Jansson refuses. */
    return map != VALUE_ABSENT && value_count(edn->values, map) == count ? map : VALUE_ABSENT;
}

static Value read_part(Edn *edn, Part part, unsigned depth) {
    char c = peek(edn);
    if (depth > DEEPEST_SIMPLE || (part == PART_NAME ? c != '"' : part != PART_PLAIN && c != '['))
        return VALUE_ABSENT;
    if (c == '-' || is_digit(c))
        return read_number(edn);
    if (c == '"')
        return read_string(edn, part == PART_NAME);
    if (c == '[' || c == '{')
        return c == '[' ? read_array(edn, part, depth) : read_object(edn, depth);
    return take(edn, "null")    ? VALUE_NIL
           : take(edn, "true")  ? VALUE_TRUE
           : take(edn, "false") ? VALUE_FALSE
                                : VALUE_ABSENT;
}

Value json_read_simple(Edn *edn, TextSpan span, ValueStyle style) {
    edn_start(edn, span.at, span.end);
    Part part = style == STYLE_KEYWORD && peek(edn) == '"' ? PART_NAME : PART_PLAIN;
    if (style == STYLE_TRANSACTION && peek(edn) == '[') {
        const char *first = json_skip_space(edn->at + 1, edn->end);
        part = first < edn->end && (*first == '[' || *first == ']') ? PART_STEPS : PART_KEYED;
    }
    Value value = read_part(edn, part, 0);
    return edn->at == edn->end ? value : VALUE_ABSENT;
}
