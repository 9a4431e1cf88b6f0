#include "models/quote.h"

#include "base/array.h"

enum { LONGEST_QUOTE = 80 };

void quote_value(const Values *values, Value value, Text *text) {
    Text whole = {0};
    value_print(values, value, &whole);
    size_t length = MIN(whole.length, (size_t)LONGEST_QUOTE);
    /* Cut between UTF-8 characters. */
    while (length < whole.length && length && ((unsigned char)whole.bytes[length] & 0xc0) == 0x80)
        length--;
    text_append(text, whole.bytes, length);
    text_add(text, length < whole.length ? "..." : "");
    text_free(&whole);
}
