#include "explain/loosen.h"

#include <string.h>

enum { LONGEST_LOOKALIKE = 128 };

static Value loosen_scalar(Values *values, Value value) {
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

static void note_lookalike(Loosener *loosener, Value value, Value loose) {
    uint32_t number = index_add(&loosener->loosened, loose);
    if (loosener->loosened.failed ||
        (number == loosener->firsts.count && !ARRAY_PUSH(loosener->firsts, value))) {
        loosener->failed = true;
    } else if (loosener->firsts.items[number] != value && loosener->example[0] == VALUE_ABSENT) {
        loosener->example[0] = value;
        loosener->example[1] = loosener->firsts.items[number];
    }
}

static Value loosen_items(Loosener *loosener, Value value) {
    size_t count = value_count(loosener->values, value);
    Value *items = calloc(count + 1, sizeof *items), loose = items ? value : VALUE_ABSENT;
    bool changed = false;
    for (size_t i = 0; items && i < count; i++) {
        Value item = value_item(loosener->values, value, i);
        items[i] = loosen(loosener, item);
        changed |= items[i] != item;
    }
    if (changed)
        loose = value_of_items(loosener->values, value_kind(loosener->values, value), items, count);
    free(items);
    return loose;
}

Value loosen(Loosener *loosener, Value value) {
    ValueKind kind = value_kind(loosener->values, value);
    if (loosener->failed || kind == KIND_TAGGED)
        return value;
    Value loose = kind < KIND_VECTOR ? loosen_scalar(loosener->values, value) : loosen_items(loosener, value);
    loosener->failed |= loose == VALUE_ABSENT;
    if (kind < KIND_VECTOR && !loosener->failed)
        note_lookalike(loosener, value, loose);
    return loosener->failed ? value : loose;
}

void loosener_free(Loosener *loosener) {
    index_free(&loosener->loosened);
    ARRAY_FREE(loosener->firsts);
}
