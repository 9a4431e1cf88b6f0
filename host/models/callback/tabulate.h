#ifndef MODELS_CALLBACK_TABULATE_H
#define MODELS_CALLBACK_TABULATE_H

#include "models/callback/step_table.h"
#include "models/encoder.h"

/* Rewrites the encoder's problem, in which each action's `a` is a row of the table, so that it needs no
 * callback. */
void tabulate(Encoder *encoder, const StepTable *table);

#endif
