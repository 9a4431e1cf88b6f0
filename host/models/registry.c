/* The built-in models, in the order in which `linsweep models` lists them. */
#include "models/concurrent_queue/concurrent_queue.h"
#include "models/container/container.h"
#include "models/counter/counter.h"
#include "models/exchanger/exchanger.h"
#include "models/kv/kv.h"
#include "models/list_append/list_append.h"
#include "models/mutex/mutex.h"
#include "models/register/register.h"
#include "models/set/set.h"
#include "models/transaction/transaction.h"
#include "models/wr/wr.h"

#include <string.h>

static const Model *const models[] = {
    &model_register,
    &model_cas_register,
    &model_mutex,
    &model_counter,
    &model_kv,
    &model_set,
    &model_fifo_queue,
    &model_unordered_queue,
    &model_priority_queue,
    &model_stack,
    &model_multi_register,
    &model_list_append,
    &model_wr,
    &model_wrr,
    &model_exchanger,
    &model_concurrent_queue,
    &model_snapshot_isolation,
};

const Model *model_at(size_t index) { return index < LENGTH(models) ? models[index] : NULL; }

const linsweep_model_info *linsweep_model_at(size_t index) {
    const Model *model = model_at(index);
    return model ? &model->info : NULL;
}

const Model *model_named(const char *name) {
    for (size_t i = 0; i < LENGTH(models); i++)
        if (strcmp(models[i]->info.name, name) == 0)
            return models[i];
    return NULL;
}
