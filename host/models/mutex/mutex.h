/* mutex: a lock that any process may acquire or release. */
#ifndef MODELS_MUTEX_H
#define MODELS_MUTEX_H

#include "models/model.h"

/* Indices in its list of functions: one for each :f. */
enum { MUTEX_ACQUIRE, MUTEX_RELEASE };

extern const Model model_mutex;
extern const Explainer mutex_explainer;
extern const Summarizer mutex_summarizer;
extern const Simulator mutex_simulator;

#endif
