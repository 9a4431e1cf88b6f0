/* An operation's values in the pool, as kernels/user/layout.h lays them out. Equal values share their words,
 * so that the search can tell that two operations are equal. */
#include "models/user/user.h"
#include "models/user/words.h"

#include <string.h>
#include <xxhash.h>

/* What the encoder's `other_ids` numbers. `scratch` has the offset of each. */
enum { AS_OPERAND, AS_NODE };
#define AS_FLAT_WORDS (UINT64_C(1) << 63) /* with a digest of them */

bool flatten_value(const Values *values, Value value, Words *leaves) {
    if (value_kind(values, value) != KIND_VECTOR)
        return ARRAY_PUSH(*leaves, value);
    for (size_t i = 0; i < value_count(values, value); i++)
        if (!flatten_value(values, value_item(values, value, i), leaves))
            return false;
    return true;
}

/* Finds the offset of what was put there before. Otherwise the next word of the pool is to be `skipped` words
 * before it. */
static bool is_in_pool(Encoder *encoder, Word as, Value value, Word skipped, Word *offset) {
    uint32_t id = index_add(&encoder->other_ids, pair_key(as, value));
    bool is_known = id < encoder->scratch.count;
    *offset = is_known ? encoder->scratch.items[id] : (Word)encoder->problem->pool.count + skipped;
    encoder->no_memory |= !is_known && !ARRAY_PUSH(encoder->scratch, *offset);
    return is_known || !encoder_works(encoder);
}

/* JSON's keys are all strings, so "from" may stand for :from, and "3" for 3. */
static Word word_as_key(Encoder *encoder, Value string, Word own) {
    size_t length;
    const char *text = value_text(encoder->values, string, &length);
    char spelled[sizeof "-2147483648"];
    long long number = strtoll(text, NULL, 10);
    if (integer_fits_word(number) && (size_t)snprintf(spelled, sizeof spelled, "%lld", number) == length &&
        strcmp(spelled, text) == 0)
        return (Word)number;
    for (size_t i = 0; i < user_of(encoder)->constants.keys.count; i++) {
        Value constant = declared_item(encoder->rules, DECLARED_CONSTANTS, i);
        if (is_kind(encoder, constant, KIND_KEYWORD) && strlen(text) == length &&
            strcmp(value_text(encoder->values, constant, NULL), text) == 0)
            return word_of_value(encoder, constant);
    }
    return own;
}

static PoolValue put_tree(Encoder *encoder, Value value) {
    static const Word node_kinds[KIND_TAGGED + 1] = {
        [KIND_INTEGER] = NODE_INTEGER, [KIND_STRING] = NODE_STRING, [KIND_KEYWORD] = NODE_KEYWORD,
        [KIND_VECTOR] = NODE_VECTOR,   [KIND_SET] = NODE_SET,       [KIND_MAP] = NODE_MAP};
    const Values *values = encoder->values;
    PoolValue tree = {word_of_value(encoder, value), 0};
    if (tree.word - WORD_FIRST_OPAQUE > WORD_LAST_OPAQUE - WORD_FIRST_OPAQUE ||
        is_in_pool(encoder, AS_NODE, value, 0, &tree.node))
        return tree;
    Word kind = node_kinds[value_kind(values, value)];
    encoder_put(encoder, kind);
    if (kind == NODE_INTEGER) {
        encoder_put(encoder, (Word)value_as_integer(values, value));
        encoder_put(encoder, (Word)((uint64_t)value_as_integer(values, value) >> 32));
        return tree;
    }
    if (kind == NODE_STRING) {
        encoder_put(encoder, word_as_key(encoder, value, tree.word));
        return tree;
    }
    size_t count = kind >= NODE_VECTOR ? value_count(values, value) : 0;
    encoder_put(encoder, (Word)(kind == NODE_MAP ? count / 2 : count));
    encoder_put_many(encoder, count * WORDS_IN(PoolValue), 0);
    for (size_t i = 0; i < count && encoder_works(encoder); i++) {
        PoolValue item = put_tree(encoder, value_item(values, value, i));
        ((PoolValue *)(encoder->problem->pool.items + tree.node + NODE_HEADER_WORDS))[i] = item;
    }
    return tree;
}

/* Notes when two vectors differ only in how they nest, which a model that reads flat words cannot tell. */
static void note_flat_words(Encoder *encoder, Value value, const Word *words, size_t count) {
    uint64_t digest = XXH3_64bits(words, count * sizeof *words) | AS_FLAT_WORDS;
    if (!is_kind(encoder, value, KIND_VECTOR) || user_of(encoder)->reads_trees)
        return;
    bool is_new = index_add(&encoder->other_ids, digest) == encoder->scratch.count;
    encoder->no_memory |= is_new && !ARRAY_PUSH(encoder->scratch, 0);
    encoder->warnings.flattens_alike |= !is_new;
}

static void put_flat_words(Encoder *encoder, Value value, Word offset) {
    Words *pool = &encoder->problem->pool;
    encoder->no_memory |= !flatten_value(encoder->values, value, pool);
    bool is_any_wide = false;
    for (size_t i = offset + 1; i < pool->count && encoder_spend(encoder, 1); i++) {
        bool is_wide = is_too_wide(encoder->values, pool->items[i]);
        pool->items[i] = is_wide ? WORD_TOO_WIDE : word_of_value(encoder, pool->items[i]);
        is_any_wide |= is_wide;
    }
    encoder->problem->beyond_limit |= is_any_wide && user_of(encoder)->reads_pool;
    pool->items[offset] = (Word)pool->count - offset - 1;
    if (!is_any_wide)
        note_flat_words(encoder, value, pool->items + offset + 1, pool->items[offset]);
}

Word put_operand(Encoder *encoder, Value value) {
    const UserModel *model = user_of(encoder);
    OperandHeader header = {value, model->reads_trees ? put_tree(encoder, value) : (PoolValue){0}};
    Word offset;
    if (is_in_pool(encoder, AS_OPERAND, value, WORDS_IN(OperandHeader), &offset))
        return offset;
    encoder->no_memory |= !words_append(&encoder->problem->pool, &header, WORDS_IN(OperandHeader));
    encoder_put(encoder, 0);
    if (model->reads_words && encoder_works(encoder))
        put_flat_words(encoder, value, offset);
    return offset;
}
