/* The word that stands for a value in a user's model, and the value that a word stands for. */
#ifndef MODELS_USER_WORDS_H
#define MODELS_USER_WORDS_H

#include "models/encoder.h"

#define LEAST_INTEGER (-(INT64_C(1) << 30))

static inline bool integer_fits_word(int64_t number) {
    return number >= LEAST_INTEGER && number <= INT32_MAX;
}

/* Equal values get equal words. A value that is in the table gets the same word in every encoding, so a state
 * keeps its meaning even if the model has ordered such words, or has computed one that looks like them. */
Word word_of_value(Encoder *encoder, Value value);

/* VALUE_ABSENT for an integer, and for a word that the encoding did not give out. */
Value value_of_word(const Problem *problem, Word word);

#endif
