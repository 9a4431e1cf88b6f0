/* The built-in models, each defined beside its encoder. */
#ifndef MODELS_BUILTIN_H
#define MODELS_BUILTIN_H

#include "models/encoder.h"

extern const Model model_register, model_cas_register, model_mutex, model_counter, model_kv, model_set,
    model_fifo_queue, model_unordered_queue, model_priority_queue, model_stack, model_multi_register,
    model_wr, model_wrr, model_exchanger, model_concurrent_queue, model_snapshot_isolation;

#endif
