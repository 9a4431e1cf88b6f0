/* Which built-in models fit a history, by the names of its operations and the shapes of their values. The
 * history must not be packed. */
#ifndef MODELS_FIT_H
#define MODELS_FIT_H

#include "models/objects.h"

/* For --model auto: the one model that fits. If none does, or several that differ, it is NULL and the fault
 * says so. */
const Model *choose_model(const Options *options, const Values *values, const History *history, Fault *fault);

/* Appends to the message of a history that the rules refused: the other models that would fit, as flags. */
void suggest_models(const Rules *rules, const History *history, Text *message);

#endif
