/* A model read from a user's file. */
#ifndef MODELS_USER_H
#define MODELS_USER_H

#include "models/encoder.h"

enum { LONGEST_READ_RESULT = 16 };
#define ANY_WORD WORD_LAST_OPAQUE /* which no declaration can name */

/* One read-only-if: the function only reads when its output begins with these words. */
typedef struct {
    uint32_t function, count;
    Word words[LONGEST_READ_RESULT];
} ReadResult;

typedef struct UserModel {
    Model model; /* first, so that a pointer to it is one to the whole */
    KernelSet kernels;
    Function functions[MOST_FUNCTIONS + 1];
    uint32_t function_count;
    Word state_words, progress_words;
    ARRAY(ReadResult) read_results;
    bool is_guarded; /* its read_results are heeded: see kernels/models/user.cl */
    bool audits;
    struct UserModel *auditor; /* a shallow copy that audits; or NULL */
    const char *initial;       /* as EDN, or NULL */
    Text source, operations;
    Arena arena;
} UserModel;

static inline const UserModel *user_of(const Encoder *encoder) {
    return (const UserModel *)encoder->rules->model;
}

Value user_state_as_value(const Problem *problem, Values *values, const Word *state);
/* Reads back what that made, and appends a count and so many words to the pool. False if it is no state. */
bool put_state(Encoder *encoder, Value state);

void encode_for_user(Encoder *encoder);
void describe_for_user(const Problem *problem, const Values *values, const Word *state, Text *text);
extern const Explainer user_explainer;

#endif
