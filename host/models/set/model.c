/* The elements of a set are numbered, and a state has a bit for each. */
#include "models/encoder.h"
#include "models/set/operands.h"
#include "models/set/set.h"

extern const KernelSet kernels_set;

enum { WORD_BITS = 32 };

/* A vector will do for a set, since JSON has only arrays. */
static bool is_collection(const Values *values, Value value) {
    return value_kind(values, value) == KIND_SET || value_kind(values, value) == KIND_VECTOR;
}

/* "This element is present" or "is absent", as a number for encoder_see. */
static uint32_t fact(uint32_t element, bool present) { return 2 * element + present; }

static void number_items(Encoder *encoder, Value collection, const Visit *read) {
    for (size_t i = 0, count = value_count(encoder->values, collection); i < count; i++) {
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
                encoder_bad_value(encoder, visit.operation, false, "a set");
            number_items(encoder, visit.value, &visit);
            last_read = MAX(last_read, visit.operation->completion + 1);
        } else if (value_as_pair(encoder->values, visit.value, &element, &answer) &&
                   is_kind(encoder, answer, KIND_BOOLEAN)) {
            encoder_see(encoder, fact(index_add(&encoder->ids, element), answer == VALUE_TRUE), visit);
        } else {
            encoder_bad_value(encoder, visit.operation, false, "[element true-or-false]");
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

/* Puts the bits of a whole read in the pool. Equal results share them. */
static Action encode_read(Encoder *encoder, Value result) {
    Problem *problem = encoder->problem;
    size_t words = problem->start.count, offset = index_add(&encoder->other_ids, result) * words;
    if (offset == problem->pool.count) {
        for (size_t i = 0; i < words; i++)
            encoder_put(encoder, 0);
        if (!encoder->no_memory)
            set_bits(encoder, result, problem->pool.items + offset);
    }
    return (Action){SET_READ, (Word)offset, (Word)words, TRAIT_READ_ONLY};
}

static void encode_set(Encoder *encoder) {
    Value initial = initial_or_nil(encoder->rules);
    number_items(encoder, initial, NULL);
    Time last_read = survey(encoder);
    encoder_start(encoder, (encoder->ids.keys.count + WORD_BITS - 1) / WORD_BITS);
    if (!encoder_works(encoder))
        return;
    set_bits(encoder, initial, encoder->problem->start.items);
    encoder->problem->finite = true;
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
            encoder_add(encoder, visit, encode_read(encoder, visit.value));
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
    for (size_t element = 0; element < problem->names.count; element++)
        if (state[element / WORD_BITS] >> element % WORD_BITS & 1) {
            text_add(text, separator);
            value_print(values, problem->names.items[element], text);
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
    .simulator = &set_simulator,
};
