/* States as values. A state with names is a map from them, and any other is a vector with an item for each
 * word. A vector leaves out the zeros at its end. A word that stands for no value, such as a hash, is written
 * as #linsweep/word 2147483700. */
#include "models/user/user.h"
#include "models/user/words.h"

#include <inttypes.h>

static const char word_tag[] = "linsweep/word";

static Word words_per_item(const StateField *field) { return field->is_long ? 2 : 1; }

/* A state without names is one array. */
static StateField whole_state(const UserModel *model) {
    return (StateField){.count = model->state_words, .is_array = true};
}

/* ---- Writing ---- */

typedef struct {
    const Problem *problem;
    const Word *state;
} StateView;

/* An item is a value, or else a number. */
static Value item_of(StateView view, const StateField *field, size_t index, int64_t *number) {
    const Word *words = view.state + field->offset + index * words_per_item(field);
    *number = field->is_long ? (int64_t)((uint64_t)words[1] << 32 | words[0]) : (int32_t)words[0];
    return field->is_long ? VALUE_ABSENT : value_of_word(view.problem, words[0]);
}

static size_t count_shown(StateView view, const StateField *field) {
    size_t room = view.problem->pool.items[POOL_STATE_WORDS] - field->offset;
    size_t words = field->count ? (size_t)field->count * words_per_item(field) : room;
    size_t least = field->count ? 1 : view.state[model_of(view.problem)->length_offset];
    while (words > least && !view.state[field->offset + words - 1])
        words--;
    return (words + field->is_long) / words_per_item(field);
}

static Value item_as_value(StateView view, Values *values, const StateField *field, size_t index) {
    int64_t number;
    Value value = item_of(view, field, index, &number);
    if (value != VALUE_ABSENT)
        return value;
    if (field->is_long || integer_fits_word(number))
        return value_integer(values, number);
    Value parts[] = {value_of_text(values, KIND_ATOM, word_tag, strlen(word_tag)),
                     value_integer(values, (Word)number)};
    return value_of_items(values, KIND_TAGGED, parts, LENGTH(parts));
}

static Value field_as_value(StateView view, Values *values, const StateField *field) {
    if (!field->is_array)
        return item_as_value(view, values, field, 0);
    size_t count = count_shown(view, field);
    Value *items = malloc((count + 1) * sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] = item_as_value(view, values, field, i);
    Value vector = items ? value_of_items(values, KIND_VECTOR, items, count) : VALUE_ABSENT;
    free(items);
    return vector;
}

Value user_state_as_value(const Problem *problem, Values *values, const Word *state) {
    const UserModel *model = model_of(problem);
    StateView view = {problem, state};
    StateField whole = whole_state(model);
    if (!model->fields.count)
        return field_as_value(view, values, &whole);
    Value *items = malloc(2 * model->fields.count * sizeof *items);
    for (size_t i = 0; items && i < model->fields.count; i++) {
        const StateField *field = &model->fields.items[i];
        items[2 * i] = value_of_text(values, KIND_KEYWORD, field->name, strlen(field->name));
        items[2 * i + 1] = field_as_value(view, values, field);
    }
    Value map = items ? value_of_items(values, KIND_MAP, items, 2 * model->fields.count) : VALUE_ABSENT;
    free(items);
    return map;
}

static void describe_field(StateView view, const Values *values, const StateField *field, size_t count,
                           Text *text) {
    text_add(text, field->is_array ? "[" : "");
    for (size_t i = 0; i < count && text->length <= LONGEST_DESCRIPTION; i++) {
        int64_t number;
        Value value = item_of(view, field, i, &number);
        text_add(text, i ? " " : "");
        if (value != VALUE_ABSENT)
            value_print(values, value, text);
        else
            text_format(text, "%" PRId64, number);
    }
    text_add(text, field->is_array ? "]" : "");
}

/* A short state is shown whole, so that each word keeps its place. */
void describe_for_user(const Problem *problem, const Values *values, const Word *state, Text *text) {
    enum { SHORT_STATE = 16 };
    const UserModel *model = model_of(problem);
    StateView view = {problem, state};
    StateField whole = whole_state(model);
    if (!model->fields.count)
        describe_field(view, values, &whole,
                       whole.count <= SHORT_STATE ? whole.count : count_shown(view, &whole), text);
    for (size_t i = 0; i < model->fields.count; i++) {
        const StateField *field = &model->fields.items[i];
        text_format(text, "%s:%s ", i ? ", " : "{", field->name);
        describe_field(view, values, field, count_shown(view, field), text);
    }
    text_add(text, model->fields.count ? "}" : "");
}

/* ---- Reading ---- */

static const char too_long[] = "has more words than the model's state";

static bool extend(Encoder *encoder, Words *words, size_t count) {
    while (words->count < count && !encoder->no_memory)
        encoder->no_memory = !ARRAY_PUSH(*words, 0);
    return encoder_spend(encoder, 1);
}

static Word read_word(Encoder *encoder, Value value) {
    const Values *values = encoder->values;
    if (is_kind(encoder, value, KIND_TAGGED) &&
        is_kind(encoder, value_item(values, value, 1), KIND_INTEGER) &&
        strcmp(value_text(values, value_item(values, value, 0), NULL), word_tag) == 0)
        return (Word)value_as_integer(values, value_item(values, value, 1));
    /* A model that has only flat words would take its word for the number. */
    encoder->problem->beyond_limit |= is_too_wide(values, value) && !user_of(encoder)->reads_trees;
    return word_of_value(encoder, value);
}

static const char *read_item(Encoder *encoder, const StateField *field, uint64_t index, Value item,
                             Words *words) {
    if (index >= (field->count ? field->count : MOST_STATE_WORDS))
        return too_long;
    if (field->is_long && !is_kind(encoder, item, KIND_INTEGER))
        return "has something other than an integer where the model's state has a long";
    size_t offset = field->offset + index * words_per_item(field);
    if (!extend(encoder, words, offset + words_per_item(field)))
        return NULL;
    uint64_t bits =
        field->is_long ? (uint64_t)value_as_integer(encoder->values, item) : read_word(encoder, item);
    for (size_t i = 0; i < words_per_item(field); i++, bits >>= 32)
        words->items[offset + i] = (Word)bits;
    return NULL;
}

static const char *read_field(Encoder *encoder, const StateField *field, Value value, Words *words) {
    if (!field->is_array)
        return read_item(encoder, field, 0, value, words);
    const char *mistake =
        is_kind(encoder, value, KIND_VECTOR) ? NULL : "lacks a vector where the model's state has an array";
    for (size_t i = 0; !mistake && i < value_count(encoder->values, value); i++)
        mistake = read_item(encoder, field, i, value_item(encoder->values, value, i), words);
    return mistake;
}

/* An integer is an index into the first field. */
static const char *read_entry(Encoder *encoder, Value key, Value value, Words *words) {
    const UserModel *model = user_of(encoder);
    if (is_kind(encoder, key, KIND_INTEGER) && model->fields.items->is_array)
        return read_item(encoder, model->fields.items, (uint64_t)value_as_integer(encoder->values, key),
                         value, words);
    for (size_t i = 0; is_kind(encoder, key, KIND_KEYWORD) && i < model->fields.count; i++)
        if (strcmp(value_text(encoder->values, key, NULL), model->fields.items[i].name) == 0)
            return read_field(encoder, &model->fields.items[i], value, words);
    return "has a key that names no part of the model's state";
}

/* The items fill the fields in order. An array takes a vector, or else as many items as it holds. */
static const char *read_in_order(Encoder *encoder, Value state, Words *words) {
    const UserModel *model = user_of(encoder);
    bool is_vector = is_kind(encoder, state, KIND_VECTOR);
    const char *mistake = NULL;
    size_t count = is_vector ? value_count(encoder->values, state) : 1, index = 0;
    for (size_t i = 0, next = 0; !mistake && i < count; i++) {
        if (next == model->fields.count)
            return too_long;
        const StateField *field = &model->fields.items[next];
        Value item = is_vector ? value_item(encoder->values, state, i) : state;
        bool is_whole = !index && is_kind(encoder, item, KIND_VECTOR);
        mistake = is_whole ? read_field(encoder, field, item, words)
                           : read_item(encoder, field, index++, item, words);
        if (is_whole || index == field->count) {
            next++;
            index = 0;
        }
    }
    return mistake;
}

/* The length of a field that grows need not be given. */
static const char *settle_length(Encoder *encoder, Words *words) {
    const UserModel *model = user_of(encoder);
    if (!model->grows || !extend(encoder, words, model->state_words))
        return NULL;
    Word *length = &words->items[model->length_offset];
    *length = *length ? *length : (Word)words->count - model->state_words;
    if (*length > MOST_STATE_WORDS)
        return too_long;
    extend(encoder, words, model->state_words + *length);
    return NULL;
}

const char *read_state(Encoder *encoder, Value state, Words *words) {
    const Values *values = encoder->values;
    StateField whole = whole_state(user_of(encoder));
    words->count = 0;
    if (!user_of(encoder)->fields.count)
        return read_field(encoder, &whole, state, words);
    bool is_map = is_kind(encoder, state, KIND_MAP);
    const char *mistake = is_map ? NULL : read_in_order(encoder, state, words);
    for (size_t i = 0; is_map && !mistake && i < value_count(values, state); i += 2)
        mistake = read_entry(encoder, value_item(values, state, i), value_item(values, state, i + 1), words);
    return mistake ? mistake : settle_length(encoder, words);
}

/* Without names it is flattened, as an input is. */
const char *read_initial_state(Encoder *encoder, Value initial, Words *words) {
    if (user_of(encoder)->fields.count)
        return read_state(encoder, initial, words);
    words->count = 0;
    encoder->no_memory |= !flatten_value(encoder->values, initial, words);
    for (size_t i = 0; i < words->count; i++)
        words->items[i] = read_word(encoder, words->items[i]);
    return words->count > user_of(encoder)->state_words ? too_long : NULL;
}
