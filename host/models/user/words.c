#include "models/user/words.h"

#include "models/user/user.h"

/* The opaque words are those of the table's values, by index, and then those that an encoding numbers. The
 * model's constants have the first numbers. */
#define FIRST_NUMBERED_WORD 0xb0000000U

_Static_assert(WORD_FALSE - WORD_NIL == VALUE_FALSE && WORD_TRUE - WORD_NIL == VALUE_TRUE,
               "nil and the booleans are the first values of a table");

static bool is_plain(const Values *values, Value value, Word *word) {
    bool is_integer = value_kind(values, value) == KIND_INTEGER;
    *word = is_integer ? (Word)value_as_integer(values, value) : WORD_NIL + value;
    return is_integer ? !is_too_wide(values, value) : value <= VALUE_TRUE;
}

Word word_of_constant(const Values *values, Index *constants, Value value) {
    Word word;
    return is_plain(values, value, &word) ? word : FIRST_NUMBERED_WORD + index_add(constants, value);
}

void number_constants(Encoder *encoder) {
    for (size_t i = 0; i < user_of(encoder)->constants.keys.count; i++)
        index_add(&encoder->ids, declared_item(encoder->rules, DECLARED_CONSTANTS, i));
}

Word word_of_value(Encoder *encoder, Value value) {
    Word word;
    if (is_plain(encoder->values, value, &word))
        return word;
    uint32_t id = index_add(&encoder->ids, value);
    encoder->no_memory |= id >= WORD_TOO_WIDE - FIRST_NUMBERED_WORD;
    bool is_numbered = id < user_of(encoder)->constants.keys.count || value >= FIRST_NUMBERED_WORD - WORD_NIL;
    return is_numbered ? FIRST_NUMBERED_WORD + id : WORD_NIL + value;
}

Value value_of_word(const Problem *problem, Word word) {
    const Words *names = &problem->names;
    size_t constants = model_of(problem)->constants.keys.count, id = word - FIRST_NUMBERED_WORD;
    if (word - WORD_NIL <= VALUE_TRUE)
        return word - WORD_NIL;
    if (id < names->count)
        return id < constants || names->items[id] >= FIRST_NUMBERED_WORD - WORD_NIL ? names->items[id]
                                                                                    : VALUE_ABSENT;
    for (size_t i = constants; word > WORD_TRUE && word < FIRST_NUMBERED_WORD && i < names->count; i++)
        if (names->items[i] == word - WORD_NIL)
            return names->items[i];
    return VALUE_ABSENT;
}

Value value_of_stable_word(const Rules *rules, Word word) {
    if (word - FIRST_NUMBERED_WORD < user_model(rules->model)->constants.keys.count)
        return declared_item(rules, DECLARED_CONSTANTS, word - FIRST_NUMBERED_WORD);
    return word - WORD_NIL < values_size(rules->values) ? word - WORD_NIL : VALUE_ABSENT;
}
