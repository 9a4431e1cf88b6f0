/* States as values. A state is a vector with an item for each word, without the zeros at its end. A word that
 * stands for no value, such as a hash, is written as #linsweep/word 2147483700. */
#include "models/user/user.h"
#include "models/user/words.h"

#include <inttypes.h>
#include <string.h>

static const char word_tag[] = "linsweep/word";

static Value word_as_value(const Problem *problem, Values *values, Word word) {
    if (integer_fits_word((int32_t)word))
        return value_integer(values, (int32_t)word);
    Value value = value_of_word(problem, word);
    if (value != VALUE_ABSENT)
        return value;
    Value parts[] = {value_of_text(values, KIND_ATOM, word_tag, strlen(word_tag)),
                     value_integer(values, word)};
    return value_of_items(values, KIND_TAGGED, parts, LENGTH(parts));
}

Value user_state_as_value(const Problem *problem, Values *values, const Word *state) {
    size_t count = problem->start.count;
    while (count > 1 && !state[count - 1])
        count--;
    Value *items = malloc(count * sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = word_as_value(problem, values, state[i]);
    Value vector = items ? value_of_items(values, KIND_VECTOR, items, count) : VALUE_ABSENT;
    free(items);
    return vector;
}

static Word read_word(Encoder *encoder, Value value) {
    const Values *values = encoder->values;
    size_t length;
    if (is_kind(encoder, value, KIND_TAGGED) &&
        is_kind(encoder, value_item(values, value, 1), KIND_INTEGER) &&
        strcmp(value_text(values, value_item(values, value, 0), &length), word_tag) == 0)
        return (Word)value_as_integer(values, value_item(values, value, 1));
    return word_of_value(encoder, value);
}

bool put_state(Encoder *encoder, Value state) {
    Vector words;
    if (!value_as_vector(encoder->values, state, &words) || words.count > user_of(encoder)->state_words)
        return false;
    encoder_put(encoder, (Word)words.count);
    for (size_t i = 0; i < words.count && encoder_spend(encoder, 1); i++)
        encoder_put(encoder, read_word(encoder, words.items[i]));
    return true;
}

void describe_for_user(const Problem *problem, const Values *values, const Word *state, Text *text) {
    text_add(text, "[");
    for (size_t i = 0; i < problem->start.count && text->length <= LONGEST_DESCRIPTION; i++) {
        Value value = value_of_word(problem, state[i]);
        text_add(text, i ? " " : "");
        if (value != VALUE_ABSENT)
            value_print(values, value, text);
        else
            text_format(text, "%" PRId32, (int32_t)state[i]);
    }
    text_add(text, "]");
}
