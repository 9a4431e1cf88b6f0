/* kv: a string for each key, which is read, replaced or appended to, as in Porcupine's tests. */
#ifndef MODELS_KV_H
#define MODELS_KV_H

#include "models/kv/operands.h"
#include "models/model.h"

extern const Model model_kv;
extern const Explainer kv_explainer;
extern const Simulator kv_simulator;

#endif
