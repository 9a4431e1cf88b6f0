#include "models/quote.h"

#include "base/array.h"

enum { LONGEST_QUOTE = 80, HEAVIEST_PRINTED = 2048 };

static bool has_text(ValueKind kind) { return kind >= KIND_STRING && kind <= KIND_ATOM; }

/* Counts a value's parts and bytes of text, until there are more than `most`. */
static size_t weigh(const Values *values, Value value, size_t most) {
    size_t weight = 0;
    if (has_text(value_kind(values, value)))
        value_text(values, value, &weight);
    weight++;
    for (size_t i = 0, count = value_count(values, value); i < count && weight <= most; i++)
        weight += weigh(values, value_item(values, value, i), most - weight);
    return weight;
}

bool is_lighter_than(const Values *values, Value value, size_t weight) {
    return weigh(values, value, weight) < weight;
}

/* Prints more than a quote has room for, or else the whole value. Printing all of a huge one would take long,
 * so a huge set or map begins in the table's order, and a huge string is not escaped. */
static void print_beginning(const Values *values, Value value, Text *text) {
    static const char *const openings[] = {
        [KIND_STRING] = "\"", [KIND_KEYWORD] = ":", [KIND_ATOM] = "",   [KIND_VECTOR] = "[",
        [KIND_SET] = "#{",    [KIND_MAP] = "{",     [KIND_TAGGED] = "#"};
    if (is_lighter_than(values, value, HEAVIEST_PRINTED)) {
        value_print(values, value, text);
        return;
    }
    ValueKind kind = value_kind(values, value);
    text_add(text, openings[kind]);
    if (has_text(kind))
        text_append(text, value_text(values, value, NULL), LONGEST_QUOTE + 1);
    for (size_t i = 0, count = value_count(values, value); i < count && text->length <= LONGEST_QUOTE; i++) {
        text_add(text, i ? " " : "");
        print_beginning(values, value_item(values, value, i), text);
    }
}

void quote_value(const Values *values, Value value, Text *text) {
    Text whole = {0};
    print_beginning(values, value, &whole);
    size_t length = MIN(whole.length, (size_t)LONGEST_QUOTE);
    /* Cut between UTF-8 characters. */
    while (length < whole.length && length && ((unsigned char)whole.bytes[length] & 0xc0) == 0x80)
        length--;
    text_append(text, whole.bytes, length);
    text_add(text, length < whole.length ? "..." : "");
    text_free(&whole);
}
