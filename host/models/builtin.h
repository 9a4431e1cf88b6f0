/* The built-in models, each defined beside its encoder. */
#ifndef MODELS_BUILTIN_H
#define MODELS_BUILTIN_H

#include "models/encoder.h"

extern const Model model_register, model_cas_register, model_mutex, model_counter, model_kv, model_set,
    model_fifo_queue, model_unordered_queue, model_priority_queue, model_stack, model_multi_register,
    model_wr, model_wrr, model_exchanger, model_concurrent_queue, model_snapshot_isolation;

extern const KernelSet kernels_register, kernels_register_unindexed, kernels_counter, kernels_kv, kernels_set,
    kernels_container, kernels_multi_register, kernels_snapshot_isolation, kernels_concurrent_queue,
    kernels_wr, kernels_wr_interval, kernels_wrr, kernels_wrr_interval, kernels_exchanger,
    kernels_exchanger_interval, kernels_exchanger_set;

#endif
