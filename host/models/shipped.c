#include "models/shipped.h"

#include "base/array.h"

#include <string.h>

/* cmake/Kernels.cmake defines one for each file. */
extern const char shipped_versioned_register[], shipped_fenced_lock[], shipped_log[], shipped_bank[];

static const ShippedModel models[] = {
    {{"versioned-register", ":read, :write [version v], :cas [version [old new]], :get, :put [version v]",
      "[0 nil]", "linearizable"},
     "versioned_register.cl",
     shipped_versioned_register},
    {{"fenced-lock", ":acquire, :release", "free", "linearizable"}, "fenced_lock.cl", shipped_fenced_lock},
    {{"log", ":append v, :read offset, :tail", "empty", "linearizable"}, "log.cl", shipped_log},
    {{"bank", ":transfer {:from a, :to b, :amount n}, :read", "unknown", "linearizable"},
     "bank.cl",
     shipped_bank},
};

const ShippedModel *shipped_model_named(const char *name) {
    for (size_t i = 0; i < LENGTH(models); i++)
        if (strcmp(models[i].info.name, name) == 0)
            return &models[i];
    return NULL;
}

const linsweep_model_info *linsweep_shipped_model_at(size_t index) {
    return index < LENGTH(models) ? &models[index].info : NULL;
}
