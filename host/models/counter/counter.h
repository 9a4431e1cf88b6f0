/* counter: a 64-bit sum, which is added to and read. */
#ifndef MODELS_COUNTER_H
#define MODELS_COUNTER_H

#include "models/counter/operands.h"
#include "models/kinds.h"

extern const Model model_counter;
extern const Explainer counter_explainer;
extern const Summarizer counter_summarizer;
extern const Simulator counter_simulator;

FailureKind counter_find_kind(const Evidence *evidence);

#endif
