/* A model's operations as users are shown them. */
#ifndef MODELS_LISTING_H
#define MODELS_LISTING_H

#include "models/model.h"

/* Appends the model's `info.operations`, which scripts may rely on and so never changes, and then any
 * function that it does not name. */
void list_model_operations(const Model *model, Text *text);

#endif
