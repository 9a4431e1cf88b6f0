/* The .cl models of the folder models/, which are also built in as text so that --model can name them. */
#ifndef MODELS_SHIPPED_H
#define MODELS_SHIPPED_H

#include "linsweep.h"

typedef struct {
    linsweep_model_info info;
    const char *file, *text;
} ShippedModel;

/* NULL if none has the name. model_read takes such a name in place of a path. */
const ShippedModel *shipped_model_named(const char *name);

#endif
