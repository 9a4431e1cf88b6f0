/* The first pass finds each key's longest read, and the second writes the transactions in terms of those: see
 * operands.h. The encoder's `other_ids` numbers the keys, and `ids` the pairs of a key and an element of its
 * longest read. */
#include "models/encoder.h"
#include "models/list_append/list_append.h"
#include "models/list_append/micro_ops.h"
#include "models/list_append/operands.h"

extern const KernelSet kernels_list_append;

typedef struct {
    Encoder *encoder;
    ListOpReader reader;
    Words *longest;  /* by key: its longest read, or its initial list */
    Words *shown_at; /* by key: the completion of that read, or 0 */
} ListEncoding;

static bool read_transaction(ListEncoding *encoding, Visit visit) {
    Encoder *encoder = encoding->encoder;
    bool is_read = read_list_ops(&encoding->reader, visit.operation);
    encoder->no_memory |= encoding->reader.no_memory;
    if (!is_read && !encoder->no_memory)
        encoder_bad_value(
            encoder, visit.operation, false,
            "a vector of [:append key element] and [:r key list], such as [[:append 0 2] [:r 0 [1 2]]]");
    return encoder_spend(encoder, encoding->reader.ops.count);
}

static void survey(ListEncoding *encoding, Visit visit) {
    Encoder *encoder = encoding->encoder;
    encoder->warnings.changed_writes += encoding->reader.changes_append;
    for (size_t i = 0; i < encoding->reader.ops.count; i++) {
        ListOp op = encoding->reader.ops.items[i];
        Word key = index_add(&encoder->other_ids, op.key);
        if (key == encoding->longest->count)
            encoder->no_memory |= !ARRAY_PUSH(*encoding->longest, initial_list(encoder->rules, op.key)) ||
                                  !ARRAY_PUSH(*encoding->shown_at, 0);
        if (!encoder_works(encoder))
            return;
        if (op.appends)
            continue;
        encoder_see(encoder, key, visit);
        Value *longest = &encoding->longest->items[key];
        if (value_count(encoder->values, op.value) > value_count(encoder->values, *longest)) {
            *longest = op.value;
            encoding->shown_at->items[key] = visit.operation->completion;
        }
    }
}

/* Writes the longest reads to the pool, and the first state. */
static void encode_lists(ListEncoding *encoding) {
    Encoder *encoder = encoding->encoder;
    Problem *problem = encoder->problem;
    size_t keys = encoding->longest->count;
    encoder_start(encoder, keys);
    encoder_put_many(encoder, keys + 1, (Word)keys + 1);
    for (Word key = 0; key < keys && encoder_works(encoder); key++) {
        Vector longest, initial;
        list_elements(encoder->values, encoding->longest->items[key], &longest);
        list_elements(encoder->values,
                      initial_list(encoder->rules, (Value)encoder->other_ids.keys.items[key]), &initial);
        Word *elements = encoder_put_many(encoder, longest.count, 0);
        for (size_t i = 0; elements && i < longest.count; i++) {
            elements[i] = longest.items[i];
            if (encoder->fidelity == FIDELITY_PRUNED)
                index_add(&encoder->ids, pair_key(key, elements[i]));
        }
        problem->pool.items[key + 1] = (Word)problem->pool.count;
        problem->start.items[key] =
            common_prefix(&initial, &longest) == initial.count ? (Word)initial.count : LIST_UNREADABLE;
    }
}

static bool is_prefix_of_longest(const ListEncoding *encoding, Word key, Value list) {
    Vector read, longest;
    list_elements(encoding->encoder->values, list, &read);
    list_elements(encoding->encoder->values, encoding->longest->items[key], &longest);
    return common_prefix(&read, &longest) == read.count;
}

/* A crashed transaction can be of use only if a read has one of its elements, and until the last read of that
 * key. */
static void encode_transaction(ListEncoding *encoding, Visit visit) {
    Encoder *encoder = encoding->encoder;
    Problem *problem = encoder->problem;
    Word count = (Word)encoding->reader.ops.count;
    bool is_pruned = visit.crashed && encoder->fidelity == FIDELITY_PRUNED;
    Action action = {is_pruned ? LISTS_IF_READ : LISTS_POSSIBLE, (Word)problem->pool.count, count,
                     TRAIT_READ_ONLY};
    ListStep *steps = (ListStep *)encoder_put_many(encoder, count * WORDS_IN(ListStep), 0);
    Time until = 0;
    for (Word i = 0; steps && i < count; i++) {
        ListOp op = encoding->reader.ops.items[i];
        Word key = index_find(&encoder->other_ids, op.key);
        steps[i] =
            (ListStep){key, op.appends, op.appends ? op.value : (Word)value_count(encoder->values, op.value)};
        if (op.appends) {
            action.traits = 0;
            if (is_pruned && index_find(&encoder->ids, pair_key(key, op.value)) != INDEX_MISSING)
                until = MAX(until, encoder_seen_until(encoder, key));
        } else if (!is_prefix_of_longest(encoding, key, op.value)) {
            action.f = LISTS_IMPOSSIBLE;
            problem->impossible =
                MIN(problem->impossible, MAX(visit.operation->completion, encoding->shown_at->items[key]));
        }
    }
    encoder_add_until(encoder, visit, action, until);
}

/* For describe_lists: the problem's names are the keys. */
static void name_keys(Encoder *encoder) {
    for (size_t i = 0; i < encoder->other_ids.keys.count; i++)
        encoder->no_memory |= !ARRAY_PUSH(encoder->problem->names, (Value)encoder->other_ids.keys.items[i]);
}

static void encode(Encoder *encoder) {
    ListEncoding encoding = {encoder, {.values = encoder->values}, &encoder->arrays[0], &encoder->arrays[1]};
    encoding.longest->count = encoding.shown_at->count = 0;
    for (Visit visit = {0}; encoder_next(encoder, &visit) && read_transaction(&encoding, visit);)
        survey(&encoding, visit);
    if (encoder_works(encoder))
        encode_lists(&encoding);
    for (Visit visit = {0}; encoder_next(encoder, &visit) && read_transaction(&encoding, visit);)
        encode_transaction(&encoding, visit);
    encoder->problem->finite = encoder->problem->looks_ahead = true;
    if (encoder->fidelity == FIDELITY_LITERAL)
        name_keys(encoder);
    ARRAY_FREE(encoding.reader.ops);
}

static bool is_map_of_lists(const Values *values, Value map) {
    bool fits = map == VALUE_NIL || value_kind(values, map) == KIND_MAP;
    for (size_t i = 1; fits && i < value_count(values, map); i += 2) {
        Value list = value_item(values, map, i);
        fits = list == VALUE_NIL || value_kind(values, list) == KIND_VECTOR;
    }
    return fits;
}

/* Empty lists are left out. What has been appended to a list that no read will match is not known. */
static void describe_lists(const Problem *problem, const Values *values, const Word *state, Text *text) {
    text_add(text, "{");
    for (size_t key = 0; key < problem->names.count && text->length < LONGEST_DESCRIPTION; key++) {
        if (!state[key])
            continue;
        text_add(text, text->length > 1 ? ", " : "");
        quote_value(values, problem->names.items[key], text);
        text_add(text, state[key] == LIST_UNREADABLE ? " [..." : " [");
        const Value *elements = problem->pool.items + problem->pool.items[key];
        for (Word i = 0;
             state[key] != LIST_UNREADABLE && i < state[key] && text->length < LONGEST_DESCRIPTION; i++) {
            text_add(text, i ? " " : "");
            quote_value(values, elements[i], text);
        }
        text_add(text, "]");
    }
    text_add(text, "}");
}

const Model model_list_append = {
    .info = {"list-append", ":txn [[:append k v] [:r k [v ...]] ...]", "all empty", "linearizable"},
    .functions = (const Function[]){{"txn", .argument = ARGUMENT_MICRO_OPS}, {0}},
    .takes_any_name = true,
    .kernels = &kernels_list_append,
    .initial_shape = "a map of keys to vectors",
    .can_start_as = is_map_of_lists,
    .encode = encode,
    .find_dependencies = list_append_dependencies,
    .describe = describe_lists,
    .explainer = &list_append_explainer,
    .summarizer = &list_append_summarizer,
    .simulator = &list_append_simulator,
};
