/* A model read from a user's file. */
#ifndef MODELS_USER_H
#define MODELS_USER_H

#include "models/encoder.h"

typedef struct {
    Model model; /* first, so that a pointer to it is one to the whole */
    KernelSet kernels;
    Function functions[MOST_FUNCTIONS + 1];
    uint32_t function_count;
    Word state_words, progress_words;
    const char *initial; /* as EDN, or NULL */
    Text source, operations;
    Arena arena;
} UserModel;

void encode_for_user(Encoder *encoder);
void describe_for_user(const Problem *problem, const Values *values, const Word *state, Text *text);
extern const Explainer user_explainer;

#endif
