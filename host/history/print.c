/* Values as EDN text. */
#include "base/array.h"
#include "history/value.h"

#include <string.h>

enum { LONGEST_INTEGER = 20, DELETE = 0x7f };

static void print_integer(int64_t number, Text *text) {
    char digits[LONGEST_INTEGER], *first = digits + sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--first = '-';
    text_append(text, first, (size_t)(digits + sizeof digits - first));
}

static void print_string(const char *bytes, size_t length, Text *text) {
    static const char special[] = "\"\\\n\t\r", letters[] = "\"\\ntr";
    size_t done = 0;
    text_add(text, "\"");
    for (size_t i = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte >= ' ' && byte != '"' && byte != '\\' && byte != DELETE)
            continue;
        text_append(text, bytes + done, i - done);
        done = i + 1;
        const char *found = byte ? strchr(special, byte) : NULL;
        if (found)
            text_format(text, "\\%c", letters[found - special]);
        else
            text_format(text, "\\u%04x", byte);
    }
    text_append(text, bytes + done, length - done);
    text_add(text, "\"");
}

static void print_items(const Values *values, Value value, size_t first, size_t count, Text *text) {
    for (size_t i = 0; i < count; i++) {
        if (i)
            text_add(text, " ");
        value_print(values, value_item(values, value, first + i), text);
    }
}

typedef struct {
    size_t start, length;
    const Text *text;
} PrintedItem;

/* strverscmp puts 2 before 10, as a reader expects. */
static int compare_members(const void *a, const void *b) {
    const PrintedItem *left = a, *right = b;
    const char *bytes = text_string(left->text);
    int order = strverscmp(bytes + left->start, bytes + right->start);
    return order ? order : (left->length > right->length) - (left->length < right->length);
}

/* The order of a set's or a map's items depends on which the table met first. They are sorted by their
 * text, so that a value prints the same from every table. */
static void print_unordered(const Values *values, Value value, size_t width, Text *text) {
    size_t count = value_count(values, value) / width;
    Text printed = {0};
    PrintedItem *members = calloc(count + 1, sizeof *members);
    for (size_t i = 0; members && i < count; i++) {
        size_t start = printed.length;
        print_items(values, value, i * width, width, &printed);
        members[i] = (PrintedItem){start, printed.length - start, &printed};
        text_append(&printed, "", 1);
    }
    if (members && !printed.failed) {
        qsort(members, count, sizeof *members, compare_members);
        for (size_t i = 0; i < count; i++) {
            if (i)
                text_add(text, width == 1 ? " " : ", ");
            text_append(text, printed.bytes + members[i].start, members[i].length);
        }
    } else {
        text->failed = true;
    }
    free(members);
    text_free(&printed);
}

void value_print(const Values *values, Value value, Text *text) {
    ValueKind kind = value_kind(values, value);
    size_t length = 0;
    const char *bytes = kind >= KIND_STRING && kind <= KIND_ATOM ? value_text(values, value, &length) : "";
    switch (kind) {
    case KIND_NIL:
        text_add(text, "nil");
        break;
    case KIND_BOOLEAN:
        text_add(text, value == VALUE_TRUE ? "true" : "false");
        break;
    case KIND_INTEGER:
        print_integer(value_as_integer(values, value), text);
        break;
    case KIND_STRING:
        print_string(bytes, length, text);
        break;
    case KIND_KEYWORD:
    case KIND_ATOM:
        text_add(text, kind == KIND_KEYWORD ? ":" : "");
        text_append(text, bytes, length);
        break;
    case KIND_VECTOR:
    case KIND_TAGGED:
        text_add(text, kind == KIND_VECTOR ? "[" : "#");
        print_items(values, value, 0, value_count(values, value), text);
        text_add(text, kind == KIND_VECTOR ? "]" : "");
        break;
    case KIND_SET:
    case KIND_MAP:
        text_add(text, kind == KIND_SET ? "#{" : "{");
        print_unordered(values, value, kind == KIND_SET ? 1 : 2, text);
        text_add(text, "}");
        break;
    }
}
