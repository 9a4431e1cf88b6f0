/* A model that is the caller's own functions: a linsweep_model. */
#ifndef MODELS_CALLBACK_H
#define MODELS_CALLBACK_H

#include "models/callback/caller.h"
#include "models/encoder.h"

typedef struct {
    Model model; /* first, so that a pointer to it is one to the whole */
    Caller caller;
    char name[]; /* for messages */
} CallbackModel;

/* A model is shared as a constant, but its caller has a lock of its own. */
static inline Caller *caller_of(const Model *model) { return &((CallbackModel *)model)->caller; }

void encode_for_callbacks(Encoder *encoder);
extern const Explainer callback_explainer;

#endif
