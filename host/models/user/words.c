#include "models/user/words.h"

/* The opaque words are those of the table's values, by index, and then those that each encoding numbers. */
#define FIRST_NUMBERED_WORD 0xb0000000U

_Static_assert(WORD_FALSE - WORD_NIL == VALUE_FALSE && WORD_TRUE - WORD_NIL == VALUE_TRUE,
               "nil and the booleans are the first values of a table");

Word word_of_value(Encoder *encoder, Value value) {
    if (is_kind(encoder, value, KIND_INTEGER) && integer_fits_word(value_as_integer(encoder->values, value)))
        return (Word)value_as_integer(encoder->values, value);
    if (value <= VALUE_TRUE)
        return WORD_NIL + value;
    uint32_t id = index_add(&encoder->ids, value);
    encoder->no_memory |= id > WORD_LAST_OPAQUE - FIRST_NUMBERED_WORD;
    return value < FIRST_NUMBERED_WORD - WORD_NIL ? WORD_NIL + value : FIRST_NUMBERED_WORD + id;
}

Value value_of_word(const Problem *problem, Word word) {
    const Words *names = &problem->names;
    if (word - WORD_NIL <= VALUE_TRUE)
        return word - WORD_NIL;
    if (word - FIRST_NUMBERED_WORD < names->count)
        return names->items[word - FIRST_NUMBERED_WORD];
    for (size_t i = 0; word > WORD_TRUE && word < FIRST_NUMBERED_WORD && i < names->count; i++)
        if (names->items[i] == word - WORD_NIL)
            return names->items[i];
    return VALUE_ABSENT;
}
