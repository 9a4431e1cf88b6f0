/* The elements of a set are numbered, and a state has a bit for each. */
#include "models/encoder.h"
#include "models/set/operands.h"
#include "models/set/set.h"
#include "problem/elements.h"

#include <string.h>

extern const KernelSet kernels_set;

enum { WORD_BITS = 32 };

/* A vector will do for a set, since JSON has only arrays. */
static bool is_collection(const Values *values, Value value) {
    return value_kind(values, value) == KIND_SET || value_kind(values, value) == KIND_VECTOR;
}

/* "This element is present" or "is absent", as a number for encoder_see. */
static uint32_t fact(uint32_t element, bool present) { return 2 * element + present; }

static void number_items(Encoder *encoder, Value collection, const Visit *read) {
    size_t count = value_count(encoder->values, collection);
    if (!encoder_spend(encoder, count))
        return;
    for (size_t i = 0; i < count; i++) {
        uint32_t element = index_add(&encoder->ids, value_item(encoder->values, collection, i));
        if (read)
            encoder_see(encoder, fact(element, true), *read);
    }
}

/* Numbers the elements and notes what is seen of each. Returns one more than the time of the last whole read.
 */
static Time survey(Encoder *encoder) {
    Time last_read = 0;
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        Value element, answer;
        if (visit.function == SET_F_ADD || visit.function == SET_F_REMOVE) {
            index_add(&encoder->ids, visit.value);
        } else if (visit.crashed) {
            continue;
        } else if (visit.function == SET_F_READ) {
            if (!is_collection(encoder->values, visit.value))
                encoder_bad_value(encoder, visit.operation, false, "a set or a vector, such as #{1 2}");
            number_items(encoder, visit.value, &visit);
            last_read = MAX(last_read, visit.operation->completion + 1);
        } else if (value_as_pair(encoder->values, visit.value, &element, &answer) &&
                   is_kind(encoder, answer, KIND_BOOLEAN)) {
            encoder_see(encoder, fact(index_add(&encoder->ids, element), answer == VALUE_TRUE), visit);
        } else {
            encoder_bad_value(encoder, visit.operation, false, "[element true-or-false], such as [3 true]");
        }
    }
    return last_read;
}

static void set_bits(const Encoder *encoder, Value collection, Word *bits) {
    for (size_t i = 0, count = value_count(encoder->values, collection); i < count; i++) {
        uint32_t element = index_find(&encoder->ids, value_item(encoder->values, collection, i));
        bits[element / WORD_BITS] |= 1U << element % WORD_BITS;
    }
}

/* The distinct results of whole reads, which `other_ids` numbers. */
typedef struct {
    Words *offsets; /* by result: where it is in the pool */
    Words *repeats; /* by result: whether it has an element more than once */
    Words *bits;    /* a state, which is all zero between results */
    Words *used;    /* the indices of its words that are not zero */
} ReadResults;

/* Lists only the words that have an element, since a set may hold few at a time of very many. */
static void put_result(Encoder *encoder, const ReadResults *results, Value result) {
    Word *bits = results->bits->items;
    size_t count = value_count(encoder->values, result);
    bool repeats = false;
    results->used->count = 0;
    if (!encoder_spend(encoder, count))
        return;
    for (size_t i = 0; i < count; i++) {
        uint32_t element = index_find(&encoder->ids, value_item(encoder->values, result, i));
        Word index = element / WORD_BITS, bit = 1U << element % WORD_BITS;
        encoder->no_memory |= !bits[index] && !ARRAY_PUSH(*results->used, index);
        repeats |= (bits[index] & bit) != 0;
        bits[index] |= bit;
    }
    encoder->no_memory |= !ARRAY_PUSH(*results->offsets, (Word)encoder->problem->pool.count) ||
                          !ARRAY_PUSH(*results->repeats, repeats);
    words_sort(results->used->items, results->used->count);
    for (size_t i = 0; i < results->used->count; i++) {
        Word index = results->used->items[i];
        encoder_put(encoder, index);
        encoder_put(encoder, bits[index]);
        bits[index] = 0;
    }
    encoder_put(encoder, NONE);
}

static void add_read(Encoder *encoder, const ReadResults *results, Visit visit) {
    uint32_t id = index_add(&encoder->other_ids, visit.value);
    if (id == results->offsets->count)
        put_result(encoder, results, visit.value);
    if (!encoder_works(encoder))
        return;
    encoder->warnings.repeated_reads += results->repeats->items[id];
    encoder_add(encoder, visit,
                (Action){SET_READ, results->offsets->items[id], (Word)results->bits->count, TRAIT_READ_ONLY});
}

static Membership membership_of(const Problem *problem, Action action) {
    return action.f == SET_READ ? (Membership){NONE, false, problem->pool.items + action.a}
                                : (Membership){action.a, action.b, NULL};
}

static Action on_first_element(bool only_reads, bool is_in) {
    return only_reads ? (Action){SET_CONTAINS, 0, is_in, TRAIT_READ_ONLY}
                      : (Action){SET_UPDATE, 0, is_in, TRAIT_OVERWRITE | TRAIT_HIDEABLE};
}

static const ElementView element_view = {membership_of, on_first_element};

static bool state_after(const Problem *problem, Action action, Word *state) {
    if (action.f != SET_READ)
        return false;
    memset(state, 0, problem->start.count * sizeof *state);
    for (const Word *listed = problem->pool.items + action.a; *listed != NONE; listed += 2)
        state[listed[0]] = listed[1];
    return true;
}

static void encode_set(Encoder *encoder) {
    Value initial = initial_or_nil(encoder->rules);
    number_items(encoder, initial, NULL);
    Time last_read = survey(encoder);
    encoder_start(encoder, (encoder->ids.keys.count + WORD_BITS - 1) / WORD_BITS);
    ReadResults results = {&encoder->arrays[0], &encoder->arrays[1], &encoder->arrays[2], &encoder->scratch};
    results.offsets->count = results.repeats->count = 0;
    encoder->no_memory |= !words_fill(results.bits, encoder->problem->start.count, 0);
    if (!encoder_works(encoder))
        return;
    set_bits(encoder, initial, encoder->problem->start.items);
    encoder->problem->finite = true;
    encoder->problem->elements = &element_view;
    encoder->problem->state_after = state_after;
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        Value element, answer;
        if (visit.function == SET_F_ADD || visit.function == SET_F_REMOVE) {
            bool adds = visit.function == SET_F_ADD;
            uint32_t id = index_find(&encoder->ids, visit.value);
            encoder_note_write(encoder, visit);
            encoder_add_until(encoder, visit,
                              (Action){SET_UPDATE, id, adds, TRAIT_OVERWRITE | TRAIT_HIDEABLE},
                              MAX(encoder_seen_until(encoder, fact(id, adds)), adds ? 0 : last_read));
        } else if (!visit.crashed && visit.function == SET_F_READ) {
            add_read(encoder, &results, visit);
        } else if (!visit.crashed && value_as_pair(encoder->values, visit.value, &element, &answer)) {
            encoder_add(encoder, visit,
                        (Action){SET_CONTAINS, index_find(&encoder->ids, element), answer == VALUE_TRUE,
                                 TRAIT_READ_ONLY});
        }
    }
    encoder_name_ids(encoder);
}

static void describe_set(const Problem *problem, const Values *values, const Word *state, Text *text) {
    const char *separator = "";
    text_add(text, "#{");
    for (size_t element = 0; element < problem->names.count && text->length < LONGEST_DESCRIPTION; element++)
        if (state[element / WORD_BITS] >> element % WORD_BITS & 1) {
            text_add(text, separator);
            quote_value(values, problem->names.items[element], text);
            separator = " ";
        }
    text_add(text, "}");
}

const Model model_set = {
    .info = {"set", ":add v, :remove v, :contains [v true-or-false], :read", "#{}", "linearizable"},
    .functions = (const Function[]){[SET_F_ADD] = {.name = "add"},
                                    [SET_F_REMOVE] = {.name = "remove"},
                                    [SET_F_CONTAINS] = {"contains", .reads_only = true},
                                    [SET_F_READ] = {"read", ARGUMENT_NONE, .reads_only = true},
                                    {0}},
    .kernels = &kernels_set,
    .initial_shape = "a set",
    .can_start_as = is_collection,
    .encode = encode_set,
    .describe = describe_set,
    .explainer = &set_explainer,
    .summarizer = &set_summarizer,
    .simulator = &set_simulator,
};
