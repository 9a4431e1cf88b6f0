#include "explain/erase_types.h"

#include <string.h>

enum { LONGEST_LOOKALIKE = 128 };

static Value erase_scalar(Values *values, Value value) {
    ValueKind kind = value_kind(values, value);
    if (kind < KIND_STRING)
        return value;
    size_t length;
    const char *held = value_text(values, value, &length);
    if (length >= LONGEST_LOOKALIKE)
        return value;
    char text[LONGEST_LOOKALIKE]; /* a constructor may move the table's copy */
    memcpy(text, held, length + 1);
    bool whole_float = length > 2 && strcmp(text + length - 2, ".0") == 0;
    Value number;
    if (length && value_of_numeral(values, text, whole_float ? length - 2 : length, &number))
        return number;
    return value_of_text(values, KIND_STRING, text, length);
}

static void note_lookalike(TypeEraser *eraser, Value value, Value erased) {
    uint32_t number = index_add(&eraser->erased, erased);
    if (eraser->erased.failed || (number == eraser->firsts.count && !ARRAY_PUSH(eraser->firsts, value))) {
        eraser->failed = true;
    } else if (eraser->firsts.items[number] != value && eraser->example[0] == VALUE_ABSENT) {
        eraser->example[0] = value;
        eraser->example[1] = eraser->firsts.items[number];
    }
}

static Value erase_items(TypeEraser *eraser, Value value) {
    size_t count = value_count(eraser->values, value);
    Value *items = calloc(count + 1, sizeof *items), erased = items ? value : VALUE_ABSENT;
    bool changed = false;
    for (size_t i = 0; items && i < count; i++) {
        Value item = value_item(eraser->values, value, i);
        items[i] = erase_types(eraser, item);
        changed |= items[i] != item;
    }
    if (changed)
        erased = value_of_items(eraser->values, value_kind(eraser->values, value), items, count);
    free(items);
    return erased;
}

Value erase_types(TypeEraser *eraser, Value value) {
    ValueKind kind = value_kind(eraser->values, value);
    if (eraser->failed || kind == KIND_TAGGED)
        return value;
    Value erased = kind < KIND_VECTOR ? erase_scalar(eraser->values, value) : erase_items(eraser, value);
    eraser->failed |= erased == VALUE_ABSENT;
    if (kind < KIND_VECTOR && !eraser->failed)
        note_lookalike(eraser, value, erased);
    return eraser->failed ? value : erased;
}

void eraser_free(TypeEraser *eraser) {
    index_free(&eraser->erased);
    ARRAY_FREE(eraser->firsts);
}
