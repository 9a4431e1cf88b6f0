/* register and cas-register: one value, which is read, written or compared and set. */
#ifndef MODELS_REGISTER_H
#define MODELS_REGISTER_H

#include "models/cas.h"

/* Indices in its list of functions: one for each :f. */
enum { REGISTER_READ, REGISTER_WRITE, REGISTER_CAS };

extern const Model model_register, model_cas_register;
extern const Explainer register_explainer;
extern const Summarizer register_summarizer;
extern const Simulator register_simulator, cas_register_simulator;

#endif
