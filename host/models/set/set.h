/* set: elements are added and removed, and looked for one at a time or all at once. */
#ifndef MODELS_SET_H
#define MODELS_SET_H

#include "models/model.h"

/* Indices in its list of functions: one for each :f. */
enum { SET_F_ADD, SET_F_REMOVE, SET_F_CONTAINS, SET_F_READ };

extern const Model model_set;
extern const Explainer set_explainer;
extern const Summarizer set_summarizer;
extern const Simulator set_simulator;

#endif
