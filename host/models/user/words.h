/* The word that stands for a value in a user's model, and the value that a word stands for. */
#ifndef MODELS_USER_WORDS_H
#define MODELS_USER_WORDS_H

#include "models/encoder.h"
#include "user/layout.h"

#define LEAST_INTEGER (-(INT64_C(1) << 30))

static inline bool integer_fits_word(int64_t number) {
    return number >= LEAST_INTEGER && number <= INT32_MAX;
}

static inline bool is_too_wide(const Values *values, Value value) {
    return value_kind(values, value) == KIND_INTEGER && !integer_fits_word(value_as_integer(values, value));
}

/* The word of one of a model's constants, which are numbered in the index unless they need no number. */
Word word_of_constant(const Values *values, Index *constants, Value value);
void number_constants(Encoder *encoder); /* before any other word of an encoding is made */

/* Equal values get equal words. A value that is in the table gets the same word in every encoding, so a state
 * keeps its meaning even if the model has ordered such words, or has computed one that looks like them. */
Word word_of_value(Encoder *encoder, Value value);

/* VALUE_ABSENT for an integer, and for a word that the encoding did not give out. */
Value value_of_word(const Problem *problem, Word word);
/* The same without the encoding, and so only for a constant or a value of the table. */
Value value_of_stable_word(const Rules *rules, Word word);

#endif
