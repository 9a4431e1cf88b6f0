#include "base/text.h"

#include "base/array.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool reserve(Text *text, size_t extra) {
    size_t needed = text->length + extra + 1;
    if (!text->failed && needed > text->capacity)
        text->failed = !array_grow(&text->bytes, &text->capacity, needed, 1);
    return !text->failed;
}

void text_append(Text *text, const char *bytes, size_t length) {
    if (!length || !reserve(text, length))
        return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(Text *text, const char *string) { text_append(text, string, strlen(string)); }

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length < 0 || !reserve(text, (size_t)length))
        return;
    va_start(arguments, format);
    vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
    va_end(arguments);
    text->length += (size_t)length;
}

const char *text_string(const Text *text) { return text->length ? text->bytes : ""; }

void text_clear(Text *text) {
    text->length = 0;
    text->failed = false;
}

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}
